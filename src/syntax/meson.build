sources += files(
  'asm.c',
  'asm_code.c',
  'asm_file.c',
  'asm_lexer.c',
  'expectation.c',
  'initial.c',
  'litmus.c',
  'question.c',
  'scope_tree.c',
  'table.c',
  'value.c',
  'variants.c',
)
