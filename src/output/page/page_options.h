/* What the user can choose about a page. */
#pragma once

#include "base/memory.h"
#include "base/text.h"

#include <stdint.h>

/* A key of the page's URL fragment and its value. */
typedef struct {
    const char *key, *value;
} ViewSetting;

typedef struct {
    Text title;
    VEC(ViewSetting) view; /* what the page opens on */
    int64_t max_bytes;
} PageOptions;
