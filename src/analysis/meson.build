sources += files(
  'detectors/incidents.c',
  'explain/explanation.c',
  'explain/wording.c',
  'findings.c',
  'signals/contrast.c',
  'signals/episodes.c',
  'signals/rhythm.c',
  'signals/survey.c',
)
