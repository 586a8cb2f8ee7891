sources += files(
  'builtin.c',
  'c.c',
  'expression.c',
  'operand.c',
  'operator.c',
  'order.c',
  'statement.c',
  'variable.c',
)
