executable(
  'fuzzer',
  'fuzzer.c',
  'parsers.c',
  dependencies: core,
  link_args: '-fsanitize=fuzzer',
  link_language: 'cpp',
)
