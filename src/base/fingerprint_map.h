/* A hash table from fingerprints to ids. Finding takes no lock, and may overlap with one thread
 * that adds. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* 96 bits of hash. */
typedef struct {
    uint64_t high;
    uint32_t low;
} Fingerprint;

Fingerprint fingerprint_of(const void *bytes, size_t size);

typedef struct {
    struct FingerprintTable *_Atomic table;
    char away_from_writers[128];
    size_t count;
} FingerprintMap;

void fingerprint_map_init(FingerprintMap *map);
void fingerprint_map_release(FingerprintMap *map);

/* UINT32_MAX when it is not there. */
uint32_t fingerprint_map_get(const FingerprintMap *map, Fingerprint print);
/* Does nothing when it is there already. */
void fingerprint_map_put(FingerprintMap *map, Fingerprint print, uint32_t id);
/* Announces a lookup, so that it need not wait for memory. */
void fingerprint_map_prefetch(const FingerprintMap *map, Fingerprint print);
