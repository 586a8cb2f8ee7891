sources += files(
  'arithmetic.c',
  'bits.c',
  'control.c',
  'convention.c',
  'decode.c',
  'fence.c',
  'litmus.c',
  'mapping.c',
  'memory.c',
  'operand.c',
  'qualifier.c',
  'register.c',
)
