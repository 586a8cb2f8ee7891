sources += files(
  'arithmetic.c',
  'control.c',
  'convention.c',
  'decoder.c',
  'dialect.c',
  'float.c',
  'memory.c',
  'relocations.c',
  'rotate.c',
  'spelling.c',
  'target.c',
  'vector.c',
)
