sources += files(
  'bounds.c',
  'candidate.c',
  'dataflow.c',
  'direct.c',
  'execution.c',
  'plan.c',
  'query.c',
  'replay.c',
)
