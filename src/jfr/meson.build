sources += files(
  'chunk.c',
  'header.c',
  'legacy.c',
  'legacy_metadata.c',
  'metadata.c',
  'plan.c',
  'strings.c',
  'writer.c',
)
