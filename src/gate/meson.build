sources += files(
  'baseline.c',
  'c_source.c',
  'compile.c',
  'operations.c',
  'ruling.c',
  'tool.c',
  'workload.c',
)
