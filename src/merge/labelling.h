/* Gives rows the labels that follow from other events: those of their request, and their activity.
 */
#pragma once

#include "merge/chunks/merged.h"

/* Tells each piece which fields its rows may get, for the checks of --where and --by. */
void labelling_announce(Import *import);

/* Needs weighed rows. Also drops those outside the requests that --latency and --tag keep. */
bool labelling_apply(Import *import, Error *err);
