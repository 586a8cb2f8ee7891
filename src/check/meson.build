sources += files(
  'outcomes.c',
  'search.c',
)
