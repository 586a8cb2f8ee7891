# The C and C++ libraries, as `verify` runs them. They are compiled here, since to start clang takes
# longer than to verify most programs. The bytecode has its own calling convention, so the IR for one
# target serves them all.
library_ir = custom_target(
  input: 'library.c',
  output: 'library.ll',
  depfile: 'library.d',
  command: [
    find_program(run_command(llvm_config, '--bindir', check: true).stdout().strip() / 'clang'),
    ['-target', 'x86_64-linux-gnu', '-std=gnu17', '-O0', '-w', '-ffreestanding'],
    ['-S', '-emit-llvm', '-fno-discard-value-names', '-fno-stack-protector'],
    ['-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@'],
  ],
)
sources += custom_target(
  input: library_ir,
  output: 'embedded_runtime.c',
  command: [embed_files, 'runtime', '@INPUT@'],
  capture: true,
)
subdir('device')
