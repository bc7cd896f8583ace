sources += files(
  'arena.c',
  'buffer.c',
  'cursor.c',
  'error.c',
  'fingerprint_map.c',
  'id_set.c',
  'interner.c',
  'key_map.c',
  'memory.c',
  'sort.c',
  'unicode.c',
  'workers.c',
)
