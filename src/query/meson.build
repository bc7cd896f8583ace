sources += files(
  'column_totals.c',
  'dimension.c',
  'evidence.c',
  'series.c',
  'stack_totals.c',
)
