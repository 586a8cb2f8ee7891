sources += files(
  'dag.c',
  'elaborate.c',
  'evaluate.c',
  'files.c',
  'finish.c',
  'fusion.c',
  'library.c',
  'operators.c',
  'parse_form.c',
  'parse_statement.c',
  'predefined.c',
  'value.c',
)
