sources += files(
  'hsa.c',
  'lisa.c',
)
