sources += files(
  'arithmetic.c',
  'control.c',
  'convention.c',
  'dialect.c',
  'events.c',
  'float.c',
  'instructions.c',
  'literals.c',
  'memory.c',
  'operands.c',
  'target.c',
  'vector.c',
)
