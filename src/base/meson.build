sources += files(
  'arena.c',
  'format.c',
  'matrix.c',
  'memo.c',
  'parallel.c',
  'scanner.c',
  'source.c',
  'suggest.c',
)
