/* The profile of busy time: the rows of other tables whose activity is work. */
#pragma once

#include "merge/chunks/merged.h"

/* Whether the input has rows to make it from; unasked, they must be more than CPU samples. */
bool busy_table_is_possible(const Import *import, bool is_asked_for);

/* Needs its members' coverage. */
void busy_table_cover(Import *import);

/* Needs placed rows. Adds its pieces to the chunks. */
void busy_table_fill(Import *import);
