/* Limits that hold for input of any format. */
#pragma once

#include <stdint.h>

/* A year. Nothing that a recording describes lasts longer. */
#define DURATION_LIMIT_NS (INT64_C(366) * 86400 * 1000000000)
