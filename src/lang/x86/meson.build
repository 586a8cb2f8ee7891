sources += files(
  'access.c',
  'bits.c',
  'control.c',
  'convention.c',
  'dialect.c',
  'flags.c',
  'instructions.c',
  'integer.c',
  'multiply.c',
  'operands.c',
  'sse.c',
  'target.c',
)
