sources += files(
  'browser.c',
  'formats.c',
  'messages.c',
  'occupant.c',
  'option_table.c',
  'options.c',
  'output_file.c',
  'reference.c',
  'run.c',
  'signatures.c',
  'writing.c',
)
