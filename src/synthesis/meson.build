sources += files(
  'actions.c',
  'exclusion.c',
  'query.c',
  'synthesis.c',
  'unknown_events.c',
  'unknown_execution.c',
  'unknown_outcome.c',
  'unknown_program.c',
)
subdir('screen')
