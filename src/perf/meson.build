sources += files(
  'event.c',
  'frame.c',
  'java_regex.c',
  'java_sets.c',
  'likeness.c',
  'overlap.c',
  'script.c',
  'symbol.c',
)
