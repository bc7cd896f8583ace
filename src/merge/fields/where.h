/* --where: one name's values are alternatives, and different names must all hold. */
#pragma once

#include "merge/chunks/merged.h"

typedef struct Where Where;

/* NULL, saying what values there are, when nothing has any of a name's values. It needs the stacks
 * as the rows will have them, and the store's contents as the dataset's labels. */
Where *where_new(Import *import, Error *err);
void where_free(Where *where);

/* Sets the count of each dropped row to 0. */
void where_apply(const Where *where, Rows *rows);
