sources += files(
  'finding.c',
  'inspect.c',
  'revisit.c',
  'search.c',
  'shard.c',
  'symmetry.c',
  'team.c',
  'waits.c',
  'ways.c',
)
