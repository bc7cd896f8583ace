sources += files(
  'dimension.c',
  'evidence.c',
  'series.c',
  'stack_totals.c',
)
