/* Which fields the input's events have. */
#pragma once

#include "merge/chunks/merged.h"

/* Fails when --where or --by names what no chosen table has, and notes such a --field. */
bool field_names_check(Import *import, Error *err);

/* Fills the `left_out` of the dataset's labels, from the placed rows. */
void field_names_list_left_out(Import *import);
