sources += files(
  'access.c',
  'control.c',
  'convention.c',
  'dialect.c',
  'flags.c',
  'instructions.c',
  'integer.c',
  'operands.c',
  'sse.c',
  'target.c',
)
