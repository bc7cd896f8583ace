/* Gives the labels their final form. */
#pragma once

#include "merge/chunks/merged.h"

/* Before, the dataset's labels are the store's contents. After, they hold only what may be shown of
 * the placed rows, numbered by content, and the rows have those numbers. */
void labels_number(Import *import);
