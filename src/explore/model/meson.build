sources += files(
  'checker.c',
  'cycles.c',
  'formula.c',
  'growth.c',
  'image.c',
  'primitives.c',
)
