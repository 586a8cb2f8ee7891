sources += files(
  'device_source.c',
  'fault.c',
  'kernel_fault.c',
  'kernel_model.c',
  'load.c',
  'load_buffering.c',
  'names.c',
  'orderings.c',
  'relevance.c',
  'verification.c',
  'weakest.c',
  'witness.c',
)
