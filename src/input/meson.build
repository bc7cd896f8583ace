sources += files(
  'blocks.c',
  'feed.c',
  'layer.c',
  'listing.c',
  'mangling.c',
  'mapping.c',
  'outcomes.c',
  'perf_text.c',
  'recognition.c',
  'splitter.c',
  'unpacker.c',
  'window.c',
)
