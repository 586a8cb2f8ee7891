sources += files(
  'convention.c',
  'decoder.c',
  'dialect.c',
  'events.c',
  'float.c',
  'integer.c',
  'memory.c',
  'target.c',
)
