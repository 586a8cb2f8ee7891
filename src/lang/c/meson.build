sources += files(
  'builtin.c',
  'c.c',
  'enumerator.c',
  'expression.c',
  'function.c',
  'jump.c',
  'operand.c',
  'operator.c',
  'order.c',
  'preprocess.c',
  'statement.c',
  'variable.c',
)
