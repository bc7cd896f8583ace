/* Turns the decoded pieces into the dataset's profiles: filtered, weighed, and placed in time. */
#pragma once

#include "merge/row_filter.h"

/* Sets the dataset's axis and range too. Fails when the range is empty. */
bool place_rows(Import *import, const RowFilter *filter, Error *err);
