sources += files(
  'call.c',
  'dialect.c',
  'listing.c',
  'machine.c',
  'processor.c',
  'runtime.c',
  'target.c',
)
subdir('aarch64')
subdir('c')
subdir('lisa')
subdir('llvm')
subdir('ppc')
subdir('ptx')
subdir('riscv')
subdir('spirv')
subdir('x86')
