sources += files(
  'arena.c',
  'bdd.c',
  'format.c',
  'matrix.c',
  'memo.c',
  'parallel.c',
  'scanner.c',
  'source.c',
  'suggest.c',
)
