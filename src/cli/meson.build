sources += files(
  'browser.c',
  'formats.c',
  'messages.c',
  'occupant.c',
  'option_table.c',
  'output_file.c',
  'parsing.c',
  'reference.c',
  'run.c',
  'signatures.c',
  'splits.c',
  'writing.c',
)
