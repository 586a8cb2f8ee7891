sources += files(
  'access.c',
  'builtin_calls.c',
  'builtins.c',
  'compute.c',
  'escape.c',
  'import.c',
  'intrinsics.c',
  'module.c',
  'objects.c',
  'outline.c',
  'target.c',
  'types.c',
)
