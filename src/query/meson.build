sources += files(
  'evidence.c',
  'series.c',
  'stack_totals.c',
)
