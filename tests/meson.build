test_sources = files(
  'aarch64_test.c',
  'amdgpu_test.c',
  'base_test.c',
  'c_test.c',
  'cases.c',
  'cat_test.c',
  'check_test.c',
  'ci_test.c',
  'driver_test.c',
  'engine_test.c',
  'envelope_test.c',
  'explain_test.c',
  'fuzz/parsers.c',
  'fuzz_test.c',
  'ir_gate_test.c',
  'layering_test.c',
  'limits_test.c',
  'lisa_test.c',
  'llvm_test.c',
  'main.c',
  'mock_compiler.c',
  'nvptx_test.c',
  'opencl_test.c',
  'picture_test.c',
  'ppc_test.c',
  'ptx_test.c',
  'random_program.c',
  'riscv_test.c',
  'saved_test.c',
  'spirv_test.c',
  'support.c',
  'sweep_test.c',
  'tutorial_test.c',
  'x86_test.c',
)

test(
  'fenceline',
  executable(
    'fenceline-tests',
    test_sources,
    c_args: [
      '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
      '-DFENCELINE_PATH="@0@"'.format(fenceline.full_path()),
      '-Wno-unused-parameter',
    ],
    dependencies: [core, dependency('cmocka', required: false, disabler: true)],
    link_language: 'cpp',
    build_by_default: false,
  ),
  depends: fenceline,
  timeout: 1200,
)

if get_option('fuzzer')
  subdir('fuzz')
endif
