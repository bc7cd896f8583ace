/* Decides which profiles the dataset has, and what they are called and measured in. */
#pragma once

#include "merge/chunks/merged.h"

/* Adds an empty profile for each that is wanted and has pieces, and points those at it.
 * Fails, saying what the input holds instead, when there is none. */
bool catalogue_open(Import *import, Error *err);

/* Moves the placed rows into the profiles, and drops those left empty. Fails when all are,
 * or when one side of a comparison has no rows. */
bool catalogue_close(Import *import, Error *err);
