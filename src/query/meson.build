sources += files(
  'column_totals.c',
  'dimension.c',
  'evidence.c',
  'fold.c',
  'series.c',
  'stack_totals.c',
)
