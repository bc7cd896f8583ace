/* Maps part of a file. Reading from the page cache in place spares a copy and, above all, the
 * fresh memory for it. If the file shrinks meanwhile, the lost part reads as zeros.
 * A bus error anywhere else ends the process as usual. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* NULL when the file cannot be mapped. `size` is not 0. */
const uint8_t *mapping_open(int fd, int64_t offset, size_t size);

/* Returns whether a lost part was read. */
bool mapping_close(const uint8_t *data);
