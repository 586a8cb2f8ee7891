# What a kernel sees in place of its vendor's headers. verify/device_headers.c puts them together.
sources += custom_target(
  input: files('cuda.h', 'math_functions.h', 'atomics.h', 'groups.h', 'host.h', 'opencl.h'),
  output: 'embedded_device.c',
  command: [embed_files, 'device', '@INPUT@'],
  capture: true,
)
