sources += files(
  'access.c',
  'allocation.c',
  'compute.c',
  'interpreter.c',
  'memory.c',
  'registry.c',
  'snapshot.c',
  'states.c',
)
