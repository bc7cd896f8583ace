/* Tells the outermost requests of each thread from those that lie inside them. */
#pragma once

#include "merge/requests/request.h"

typedef struct {
    const DecodedChunk *chunk;
    Piece *piece;
} RequestPiece;

typedef VEC(RequestPiece) RequestPieces;

typedef struct {
    size_t nested, interleaved;
} Nesting;

/* Leaves each list with its outermost requests, in order, and gives nested ones a count of 0 in
 * their pieces. Returns how many requests there were of each sort. */
Nesting nesting_resolve(RequestList *lists, size_t list_count, const RequestPieces *pieces,
                        Workers *workers);
