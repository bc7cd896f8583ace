/* Decides the activity of each row that tells of a thread's time. */
#pragma once

#include "merge/requests/requests.h"
#include "model/activities.h"

typedef struct RowActivities RowActivities;

/* Also adds the pieces of holdups.h. No stack or symbol may be added while it lives. */
RowActivities *row_activities_new(Import *import, const Requests *requests);
void row_activities_free(RowActivities *activities);

/* Whether any of the piece's rows may have one. */
bool row_activities_concern(const RowActivities *activities, const DecodedChunk *chunk,
                            const Piece *piece);

/* Writes an Activity for each of the rows that decoded_rows() gave. `within` has each row's
 * request, or is NULL. From any thread. */
void row_activities_find(RowActivities *activities, const DecodedChunk *chunk, const Piece *piece,
                         const Rows *rows, Request *const *within, uint8_t *out);
