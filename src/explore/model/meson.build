sources += files(
  'buffering.c',
  'checker.c',
  'cycles.c',
  'formula.c',
  'growth.c',
  'image.c',
  'primitives.c',
)
