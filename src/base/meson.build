sources += files(
  'arena.c',
  'matrix.c',
  'parallel.c',
  'scanner.c',
  'source.c',
  'suggest.c',
)
