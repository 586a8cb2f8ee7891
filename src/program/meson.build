sources += files(
  'arithmetic.c',
  'bits.c',
  'bytecode.c',
  'condition.c',
  'expr.c',
  'ordering.c',
  'program.c',
  'rmw.c',
  'scope.c',
  'tags.c',
  'thread.c',
  'vocabulary.c',
)
