/* Says what each source is and how it was recorded. */
#pragma once

#include "merge/chunks/merged.h"

/* Fills the sources' facts and sampling intervals, once pieces know their profiles. */
void source_facts_gather(Import *import);
