/* What the readers of one import share. */
#pragma once

#include "model/label_store.h"
#include "readers/decoded.h"
#include "readers/options.h"

typedef struct {
    const ImportOptions *options;
    Workers *workers;
    Dataset *dataset;
    Symbols *symbols;
    LabelStore *labels;
    StackId no_stack;
    FrameId no_frames, truncated;    /* markers */
    VEC(DecodedChunk *) chunks;      /* in order of time, once they are linked */
    _Atomic size_t unflushed_chunks; /* that had nothing to read yet */
    struct MergedImport *merged;     /* NULL until all chunks are read */
} Import;

#define STILL_WRITTEN                                                                              \
    "it is still being written, or its process died early: no samples have been flushed"
