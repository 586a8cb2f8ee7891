sources += files(
  'convention.c',
  'decoder.c',
  'dialect.c',
  'float.c',
  'integer.c',
  'memory.c',
  'target.c',
)
