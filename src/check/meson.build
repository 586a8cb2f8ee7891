sources += files(
  'distance.c',
  'explain.c',
  'outcomes.c',
  'search.c',
  'test.c',
  'violation.c',
  'weakened.c',
)
