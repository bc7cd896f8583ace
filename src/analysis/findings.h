/* The troubles in a dataset: detected, linked to their causes, ranked and worded. */
#pragma once

#include "analysis/explain/blind_spots.h"
#include "analysis/explain/kinds.h"

typedef struct {
    FindingList list; /* the most harmful first */
    Buffer verdict;   /* what to say when there are none; else empty */
    BlindSpots blind_spots;
} Findings;

/* Set the first three. */
typedef struct {
    const Dataset *dataset;
    Workers *workers;
    FindingKinds sought; /* one of these shows however low it ranks */
    bool is_done;
    Findings findings;
} Analysis;

/* They are made on first use, so that a writer can have that done beside its own work. */
const Findings *analysis_findings(Analysis *analysis);
/* The same, while another worker runs `work`, which must not ask for them. */
const Findings *analysis_findings_beside(Analysis *analysis, void (*work)(void *), void *context);
void analysis_release(Analysis *analysis);

/* Of the findings, and of the effects that are told in them. */
FindingKinds findings_kinds(const Findings *findings);
