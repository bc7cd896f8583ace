/* Translates a chunk's keys into ids that outlive it. Each constant is resolved when it is first
 * asked for, and remembered. Safe from several workers, each passing its own number. */
#pragma once

#include "formats/jfr/chunk.h"
#include "readers/import_state.h"

typedef struct Resolver Resolver;

Resolver *resolver_new(Import *import, const JfrChunk *chunk, DecodedChunk *decoded);
void resolver_free(Resolver *resolver);
/* Frees what only makes decoding faster. */
void resolver_drop_caches(Resolver *resolver);

/* Gives NO_ID for each stack that the chunk does not define. */
void resolver_stacks(Resolver *resolver, unsigned worker, const int64_t *keys, size_t count,
                     StackId *ids);

/* The leaf for a class, or NO_ID when the chunk does not define it. */
FrameId resolver_class(Resolver *resolver, unsigned worker, uint64_t key);
/* The same for a field that holds a class, a class's name, an old object or a method. A class that
 * the chunk does not define leaves its key in `*missing_key`. */
FrameId resolver_leaf(Resolver *resolver, unsigned worker, const JfrField *field, JfrValue value,
                      uint64_t *missing_key);
bool resolver_is_lock_class(Resolver *resolver, unsigned worker, uint64_t key);

ThreadState resolver_state(Resolver *resolver, unsigned worker, const JfrField *field,
                           uint64_t key);

/* An index into the decoded chunk's threads, or into its gaps. */
uint32_t resolver_thread(Resolver *resolver, unsigned worker, uint64_t key);
uint32_t resolver_gap(Resolver *resolver, Gap gap);
/* The index of a thread that the chunk has no key for. Its name is copied. */
uint32_t resolver_add_thread(Resolver *resolver, ChunkThread thread);
/* Replaces many threads' keys by their indexes. */
void resolver_threads(Resolver *resolver, unsigned worker, int64_t *keys, size_t count);
/* Fills in `thread` from its key, if the chunk defines it. The name goes in `storage`. */
void resolver_describe_thread(const Resolver *resolver, ChunkThread *thread, Arena *storage);

/* Gives the decoded chunk its threads' marks, and tells it whether any is virtual. */
void resolver_mark_threads(const Resolver *resolver);
/* Lists all the chunk's stacks, classes and threads in the decoded chunk. */
void resolver_list_known_keys(Resolver *resolver, unsigned worker);
