sources += files(
  'fault.c',
  'load.c',
  'names.c',
  'orderings.c',
  'relevance.c',
  'verification.c',
  'weakest.c',
  'witness.c',
)
