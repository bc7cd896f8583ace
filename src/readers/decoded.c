#include "readers/decoded.h"

DecodedChunk *decoded_chunk_new(Side side, const char *file, size_t file_number, int64_t position)
{
    DecodedChunk *chunk = NEW(DecodedChunk);
    *chunk = (DecodedChunk){
        .side = side, .file_number = file_number * SIDE_COUNT + side, .position = position};
    chunk->file = arena_copy(&chunk->storage, text_of(file));
    return chunk;
}

void decoded_chunk_free(DecodedChunk *chunk)
{
    FOR_EACH_PIECE (piece, chunk)
        free(piece->segment);
    free(chunk->pieces.items);
    free(chunk->settings.items);
    free(chunk->thread_marks.items);
    free(chunk->loads.items);
    free(chunk->loss_ticks.items);
    free(chunk->threads.items);
    free(chunk->known_threads.items);
    free(chunk->gaps.items);
    free(chunk->known_stacks.items);
    free(chunk->known_classes.items);
    arena_release(&chunk->storage);
    free(chunk);
}

bool decoded_follows(const DecodedChunk *previous, const DecodedChunk *next)
{
    bool is_other_process =
        previous->has_identity && next->has_identity &&
        (previous->pid != next->pid || previous->jvm_start_ms != next->jvm_start_ms);
    return previous->side == next->side && previous->producer == next->producer &&
           !is_other_process && outline_follows(&previous->outline, &next->outline);
}

bool piece_has_dimension(const Piece *piece, Text name)
{
    DimensionKind kind = dimension_kind_named(name);
    if (kind == DIMENSION_CLASS)
        return piece->rule->dump || (piece->rule->leaf && piece->rule->target != PROFILE_TRACE);
    if (kind != DIMENSION_FIELD)
        return true;
    return name_list_has(piece->fields.all, name) || name_list_has(piece->fields.derived, name);
}

bool piece_has_needed_dimensions(const Piece *piece, const FieldOptions *options)
{
    for (size_t i = 0; i < field_options_needed_count(options); i++)
        if (!piece_has_dimension(piece, field_options_needed(options, i)))
            return false;
    return true;
}
