sources += files(
  'code.c',
  'instructions.c',
  'machines.c',
  'object.c',
  'symbols.c',
)
