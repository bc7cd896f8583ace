sources += files(
  'blocks.c',
  'feed.c',
  'listing.c',
  'mapping.c',
  'perf_text.c',
  'recognition.c',
  'splitter.c',
  'unpacker.c',
  'window.c',
)
