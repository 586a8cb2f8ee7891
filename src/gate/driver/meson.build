sources += files(
  'assembler.c',
  'baseline.c',
  'c_source.c',
  'chunks.c',
  'compile.c',
  'features.c',
  'library.c',
  'operations.c',
  'result.c',
  'tool.c',
  'workload.c',
)
