sources += files(
  'bounds.c',
  'candidate.c',
  'dataflow.c',
  'direct.c',
  'execution.c',
  'narrow.c',
  'plan.c',
  'query.c',
  'replay.c',
)
