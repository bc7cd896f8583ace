/* Makes one finding of each trouble: a cause takes in its effects. */
#pragma once

#include "analysis/signals/finding.h"

/* Leaves the few that matter, the most harmful first. */
void findings_link(FindingList *findings);

/* Drops those that `others` have too, by kind and culprit. */
void findings_drop_shared(FindingList *findings, const FindingList *others);
