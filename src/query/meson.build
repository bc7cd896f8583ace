sources += files(
  'code.c',
  'column_totals.c',
  'dimension.c',
  'evidence.c',
  'fold.c',
  'request_totals.c',
  'series.c',
  'stack_totals.c',
)
