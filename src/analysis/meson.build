sources += files(
  'contrast.c',
  'episodes.c',
  'evidence.c',
  'explanation.c',
  'findings.c',
  'incidents.c',
  'rhythm.c',
  'series.c',
  'survey.c',
  'wording.c',
)
