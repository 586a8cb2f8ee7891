sources += files(
  'distance.c',
  'explain.c',
  'outcomes.c',
  'search.c',
  'violation.c',
  'weakened.c',
)
