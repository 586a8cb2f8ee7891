# The C and C++ libraries, as `verify` runs them. Clang compiles the files, joined in this order,
# when a program needs them.
sources += custom_target(
  input: files('primitives.h', 'libc.c', 'locks.c', 'waits.c', 'threads.c', 'libstdc++.c', 'containers.c'),
  output: 'embedded_runtime.c',
  command: [embed_files, 'runtime', '@INPUT@'],
  capture: true,
)
subdir('device')
