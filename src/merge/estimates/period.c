#include "merge/estimates/period.h"

void periods_visit(Import *import, void (*visit)(const Period *period))
{
    size_t count = import->chunks.count;
    SortItem *by_source = NEW_ARRAY(SortItem, count);
    for (size_t i = 0; i < count; i++)
        by_source[i] = (SortItem){import->chunks.items[i]->merged->source, i};
    sort_by_key(by_source, NULL, count);
    Period period = {.import = import};
    for (size_t i = 0; i < count; i++) {
        DecodedChunk *chunk = import->chunks.items[by_source[i].index];
        const DecodedChunk *next =
            i + 1 < count ? import->chunks.items[by_source[i + 1].index] : NULL;
        VEC_PUSH(&period.chunks, chunk);
        if (next && next->merged->source == chunk->merged->source &&
            next->merged->period_ns.from == chunk->merged->period_ns.from)
            continue;
        visit(&period);
        period.chunks.count = 0;
    }
    free((void *)period.chunks.items);
    free(by_source);
}

Ledger ledger_gather(DecodedChunk *const *chunks, size_t count, Producer producer, unsigned target,
                     const char *type)
{
    Ledger ledger = {0};
    for (size_t c = 0; c < count; c++) {
        FOR_EACH_PIECE (piece, chunks[c]) {
            if (chunks[c]->producer != producer || piece->rule->target != target ||
                (type && !text_is(piece->type, type)) || !piece_has_rows(piece))
                continue;
            VEC_PUSH(&ledger.pieces, (LedgerPiece){chunks[c], piece});
            decoded_append_rows(chunks[c], piece, &ledger.rows);
        }
    }
    const Rows *rows = &ledger.rows;
    for (size_t i = 0; i < rows->count; i++)
        if (rows->column[COLUMN_COUNT][i])
            VEC_PUSH(&ledger.order,
                     (SortItem){rows->column[COLUMN_START][i] + rows->column[COLUMN_SPAN][i], i});
    sort_by_key(ledger.order.items, NULL, ledger.order.count);
    return ledger;
}

size_t ledger_seek(const Ledger *ledger, size_t first, int64_t ns)
{
    while (first < ledger->order.count && ledger->order.items[first].key < ns)
        first++;
    return first;
}

void ledger_store(Ledger *ledger)
{
    Rows rows = {0};
    for (size_t p = 0, first = 0; p < ledger->pieces.count; p++, first += rows.count) {
        LedgerPiece own = ledger->pieces.items[p];
        rows.count = 0;
        segment_unpack(own.piece->segment, &rows);
        FOR_EACH_COLUMN (c, ledger->rows.columns & ~(BASIC_COLUMNS ^ COLUMN_BIT(COLUMN_COUNT)))
            memcpy(rows_add_column(&rows, (Column)c), ledger->rows.column[c] + first,
                   rows.count * sizeof(int64_t));
        for (size_t i = 0; i < rows.count; i++)
            rows.column[COLUMN_SPAN][i] =
                (int64_t)LESSER((double)ledger->rows.column[COLUMN_SPAN][first + i] /
                                    own.chunk->merged->ns_per_tick,
                                1e18);
        free(own.piece->segment);
        own.piece->segment = segment_pack(&rows);
        own.piece->has_span = true;
    }
    rows_release(&rows);
}

void ledger_release(Ledger *ledger)
{
    free(ledger->pieces.items);
    free(ledger->order.items);
    rows_release(&ledger->rows);
}
