/* Makes one finding of each trouble: a cause takes in its effects. */
#pragma once

#include "analysis/signals/finding.h"

/* Leaves the most harmful first. */
void findings_link(FindingList *findings);

/* Drops those that `others` have too, by kind and culprit. */
void findings_drop_shared(FindingList *findings, const FindingList *others);

/* Of linked findings, leaves those that matter, and one of the `sought` kinds if there is any. */
void findings_keep_few(FindingList *findings, FindingKinds sought);
