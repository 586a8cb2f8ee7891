sources += files(
  'instructions.c',
  'litmus.c',
)
