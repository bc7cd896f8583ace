sources += files(
  'event.c',
  'frame.c',
  'likeness.c',
  'overlap.c',
  'script.c',
  'symbol.c',
)
