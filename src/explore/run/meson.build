sources += files(
  'access.c',
  'allocation.c',
  'compute.c',
  'identity.c',
  'interpreter.c',
  'kernel.c',
  'memory.c',
  'postpone.c',
  'registry.c',
  'single_run.c',
  'snapshot.c',
  'states.c',
)
