sources += files(
  'baseline.c',
  'c_source.c',
  'compile.c',
  'library.c',
  'operations.c',
  'ruling.c',
  'tool.c',
  'workload.c',
)
