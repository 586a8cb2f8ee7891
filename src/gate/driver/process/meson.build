sources += files('process.c', 'workspace.c')

# It is loaded into other programs, which lack a sanitizer's runtime.
fork_server = shared_module(
  'fork_server',
  'fork_server.c',
  c_args: '-fno-sanitize=all',
  link_args: ['-fno-sanitize=all', '-s', '-Wl,-z,noseparate-code'],
)
sources += custom_target(
  input: fork_server,
  output: 'embedded_fork_server.c',
  command: [embed_files, 'fork_server', '@INPUT@'],
  capture: true,
)
