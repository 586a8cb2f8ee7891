sources += files(
  'call.c',
  'listing.c',
  'machine.c',
  'runtime.c',
  'target.c',
)
subdir('c')
subdir('lisa')
subdir('ppc')
subdir('ptx')
subdir('riscv')
