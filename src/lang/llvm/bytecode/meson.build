sources += files(
  'access.c',
  'call.c',
  'compute.c',
  'emit.c',
  'function.c',
  'link.c',
  'source.c',
  'variables.cpp',
)
