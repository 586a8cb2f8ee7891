sources += files(
  'abi.c',
  'arguments.c',
  'calls.c',
  'fills.c',
  'linkage.c',
  'machine.c',
  'processor.c',
  'rules.c',
  'runtime.c',
  'symbols.c',
  'thread_local.c',
  'unwinding.c',
)
