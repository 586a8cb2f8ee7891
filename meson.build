project(
  'fenceline',
  'c',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c17', 'cpp_std=c++17', 'warning_level=2', 'werror=true', 'buildtype=release'],
)

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  '-DFENCELINE_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow',
  '-Wno-missing-field-initializers',
  language: 'c',
)

# Meson's own search knows only the LLVM versions that are older than itself.
llvm_candidates = [get_option('llvm_config')]
if llvm_candidates == ['']
  llvm_candidates = []
  foreach age : range(22)
    llvm_candidates += 'llvm-config-@0@'.format(40 - age)
  endforeach
  llvm_candidates += 'llvm-config'
endif
llvm_version = ''
foreach candidate : llvm_candidates
  llvm_config = find_program(candidate, version: '>= 19', required: false)
  if llvm_config.found()
    llvm_headers = run_command(llvm_config, '--includedir', check: true).stdout().strip()
    if import('fs').exists(llvm_headers / 'llvm-c' / 'Core.h')
      llvm_version = llvm_config.version()
      break
    endif
  endif
endforeach
assert(llvm_version != '', 'LLVM 19 or newer is needed, with its headers')

# Loading the shared libLLVM takes longer than checking a small test, so only the parts that read
# IR or describe features are linked, statically. They are C++, as are the files that ask what their
# C interface lacks.
llvm_linkage = get_option('static_llvm') ? '--link-static' : '--link-shared'
llvm = declare_dependency(
  compile_args: ['-isystem', llvm_headers],
  link_args: run_command(
    llvm_config,
    [llvm_linkage, '--ldflags', '--libs'],
    ['analysis', 'bitreader', 'bitwriter', 'core', 'irreader', 'object', 'target'],
    ['aarch64desc', 'x86desc'],
    check: true,
  ).stdout().split(),
)
# Only code that the linker discards calls these two. Their archives leave nothing in the program,
# whereas their shared libraries would still be loaded at each start.
llvm_compression = [
  compiler.find_library('z', static: true, required: false),
  compiler.find_library('zstd', static: true, required: false),
]
llvm_system = declare_dependency(
  link_args: run_command(llvm_config, llvm_linkage, '--system-libs', check: true).stdout().split(),
)
add_project_arguments(
  '-DFENCELINE_LLVM_VERSION="@0@"'.format(llvm_version),
  '-DFENCELINE_LLVM_MC="@0@"'.format(
    run_command(llvm_config, '--bindir', check: true).stdout().strip() / 'llvm-mc',
  ),
  '-DFENCELINE_LLVM_MAJOR="@0@"'.format(llvm_version.split('.')[0]),
  language: 'c',
)

# This library is loaded when the first picture is drawn, by the name that holds its major version.
gvc = dependency('libgvc', include_type: 'system')
gvc_file = run_command('realpath', gvc.get_variable('libdir') / 'libgvc.so', check: true).stdout()
assert(gvc_file.contains('libgvc.so.'), 'libgvc.so must be a link to the library with its version')
gvc_major = gvc_file.strip().split('libgvc.so.')[-1].split('.')[0]
add_project_arguments('-DFENCELINE_LIBGVC="libgvc.so.@0@"'.format(gvc_major), language: 'c')

# Z3 is first because the loader searches in this order, and most symbols that it seeks are Z3's.
dependencies = [
  dependency('z3', version: '>= 4.8.12', include_type: 'system'),
  dependency('glib-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('jansson', include_type: 'system'),
  dependency('libcgraph', include_type: 'system'),
  gvc.partial_dependency(compile_args: true),
  dependency('threads'),
  compiler.find_library('m'),
  llvm,
  llvm_compression,
  llvm_system,
]

embed_files = find_program('tools/embed-files')
sources = []
subdir('models')
subdir('runtime')
subdir('src')

fenceline = executable(
  'fenceline',
  'src/cli/main.c',
  dependencies: core,
  link_language: 'cpp',
  # Relocating the tables of LLVM and of the targets would take longer than checking a small test.
  link_args: ['-Wl,--gc-sections', '-no-pie'],
  install: true,
)

custom_target(
  output: 'fenceline.1',
  command: [find_program('tools/make-manual'), fenceline],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
install_data(
  'tools/completion.bash',
  rename: 'fenceline',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
install_subdir('litmus', install_dir: get_option('datadir') / 'fenceline')
install_subdir('docs', install_dir: get_option('datadir') / 'doc' / 'fenceline')
install_data('README.md', install_dir: get_option('datadir') / 'doc' / 'fenceline')

subdir('tests')
