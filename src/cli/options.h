/* What the user asked for. */
#pragma once

#include "analysis/findings.h"
#include "cli/formats.h"
#include "merge/import.h"
#include "output/page/page_options.h"
#include "output/text/collapsed.h"

typedef struct {
    ImportOptions import;
    PageOptions page;
    CollapsedOptions stacks;
    Format format;
    bool has_format, version, quiet, open, force;
    const char *reference;
    PatternList highlight_pattern;
    const char *output;
    unsigned jobs;
    FindingKinds fail_on;

    const char *title, *measure, *highlight, *min_width;
    char skip_transform[32];
    bool threads, total, lines, inverted, tree, has_tail;
    Buffer default_output;
} Options;
