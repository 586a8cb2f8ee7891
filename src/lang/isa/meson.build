sources += files(
  'abi.c',
  'arguments.c',
  'machine.c',
  'processor.c',
  'rules.c',
  'runtime.c',
  'symbols.c',
  'thread_local.c',
)
