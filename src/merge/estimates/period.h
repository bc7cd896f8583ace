/* The chunks of one unbroken stretch of one source, and a way to work on their rows as one list. */
#pragma once

#include "base/sort.h"
#include "merge/chunks/merged.h"

typedef struct {
    Import *import;
    VEC(DecodedChunk *) chunks; /* in order of time */
} Period;

void periods_visit(Import *import, void (*visit)(const Period *period));

typedef struct {
    DecodedChunk *chunk;
    Piece *piece;
} LedgerPiece;

/* The rows of several pieces, as decoded_rows() gives them. All zeros is empty. */
typedef struct {
    VEC(LedgerPiece) pieces;
    Rows rows;
    VEC(SortItem) order; /* of the rows that were not dropped: the key is when each ended */
} Ledger;

/* The rows of the chunks' pieces that have this target and, unless it is NULL, this event type. */
Ledger ledger_gather(DecodedChunk *const *chunks, size_t count, Producer producer, unsigned target,
                     const char *type);

static inline int64_t ledger_value(const Ledger *ledger, Column column, size_t place)
{
    const int64_t *values = ledger->rows.column[column];
    return values ? values[ledger->order.items[place].index] : 0;
}

static inline void ledger_set(Ledger *ledger, Column column, size_t place, int64_t value)
{
    rows_add_column(&ledger->rows, column)[ledger->order.items[place].index] = value;
}

/* The first place from `first` on whose row ended at `ns` or later. */
size_t ledger_seek(const Ledger *ledger, size_t first, int64_t ns);

/* Writes back all but the starts, stacks and threads. The pieces then have spans. */
void ledger_store(Ledger *ledger);
void ledger_release(Ledger *ledger);
