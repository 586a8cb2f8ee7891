sources += files(
  'finding.c',
  'inspect.c',
  'inspect_kernel.c',
  'revisit.c',
  'search.c',
  'shard.c',
  'symmetry.c',
  'team.c',
  'waits.c',
  'ways.c',
)
