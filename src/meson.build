# A folder uses only those above it.
subdir('base')
subdir('program')
subdir('cat')
subdir('graph')
subdir('eval')
subdir('smt')
subdir('explore')
subdir('syntax')
subdir('lang')
subdir('check')
subdir('synthesis')
subdir('gate')
subdir('compare')
subdir('verify')
subdir('report')
subdir('cli')

includes = include_directories('.')
core = declare_dependency(
  # Only programs link it, and code for a shared library cannot inline the functions that it exports.
  # It is linked whole, since otherwise one of two functions with one name is silently left out.
  link_whole: static_library(
    'core',
    sources,
    include_directories: includes,
    dependencies: dependencies,
    pic: false,
  ),
  # Exported, a function of ours would replace a library's of that name, as with Graphviz's emit_label.
  link_args: '-Wl,--exclude-libs,libcore.a',
  include_directories: includes,
  dependencies: dependencies,
)
