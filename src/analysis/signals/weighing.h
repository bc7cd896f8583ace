/* Adds up weights by id: of functions, threads, values, or anything else. */
#pragma once

#include "base/key_map.h"
#include "base/memory.h"

typedef struct {
    uint64_t id;
    double weight, squares;
} Weight;

/* All zeros is empty. */
typedef struct {
    VEC(Weight) all;
    KeyMap index;
    double total; /* of all that was put, unless its user keeps another */
} Weighing;

/* Returns what that id now has, which stays in place until the next call. */
Weight *weighing_put(Weighing *weighing, uint64_t id, double weight);
Weight weighing_of(const Weighing *weighing, uint64_t id);

/* Of equal ones, that with the lowest id. When there is none, its id is NO_ID. */
Weight weighing_heaviest(const Weighing *weighing);

/* The heaviest first. weighing_of() still works. */
void weighing_sort(Weighing *weighing);
void weighing_release(Weighing *weighing);
