sources += files(
  'checks.c',
  'choices.c',
  'engine.c',
  'prover.c',
  'relations.c',
  'solver.c',
  'terms.c',
)
