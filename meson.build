project(
  'fenceline',
  'c',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c17', 'warning_level=2', 'werror=true', 'buildtype=release'],
)

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  '-DFENCELINE_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow',
  '-Wno-missing-field-initializers',
  language: 'c',
)

# Loading the shared libLLVM takes longer than checking a small test, so only the parts that read
# IR are linked, statically. They are C++, which is why the project names that language.
llvm = dependency(
  'llvm',
  version: '>= 19',
  method: 'config-tool',
  modules: ['analysis', 'bitreader', 'bitwriter', 'core', 'irreader'],
  static: get_option('static_llvm'),
  include_type: 'system',
)
add_project_arguments('-DFENCELINE_LLVM_VERSION="@0@"'.format(llvm.version()), language: 'c')
dependencies = [
  dependency('glib-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('jansson', include_type: 'system'),
  dependency('libcgraph', include_type: 'system'),
  dependency('libgvc', include_type: 'system'),
  dependency('z3', version: '>= 4.8.12', include_type: 'system'),
  dependency('threads'),
  compiler.find_library('m'),
  llvm,
]

sources = []
subdir('models')
subdir('src')

fenceline = executable(
  'fenceline',
  'src/cli/main.c',
  dependencies: core,
  link_language: 'cpp',
  link_args: '-Wl,--gc-sections',
  install: true,
)

subdir('tests')
