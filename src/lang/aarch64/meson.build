sources += files(
  'arithmetic.c',
  'control.c',
  'convention.c',
  'dialect.c',
  'flags.c',
  'instructions.c',
  'library.c',
  'memory.c',
  'operands.c',
  'relocations.c',
  'target.c',
  'vector.c',
)
