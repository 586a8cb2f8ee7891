# Each is a built-in model, named for its file. Its title is: FAMILY "one-line description".
models = files(
  'aarch64.cat',
  'amdgpu.cat',
  'armv7.cat',
  'c11.cat',
  'cpp20.cat',
  'hsa.cat',
  'lkmm.cat',
  'llvm.cat',
  'opencl.cat',
  'power.cat',
  'ptx-6.0.cat',
  'ptx.cat',
  'rc11.cat',
  'riscv.cat',
  'sc.cat',
  'tso.cat',
  'vulkan.cat',
)

# What models include.
model_library = files(
  'lib/c-common.cat',
  'lib/c-core.cat',
  'lib/c11_cos.cat',
  'lib/c11_los.cat',
  'lib/cos-no-opt.cat',
  'lib/cos-ok-opt.cat',
  'lib/cos-opt.cat',
  'lib/cos-partial.cat',
  'lib/cos.cat',
  'lib/cosllh.cat',
  'lib/cross.cat',
  'lib/fences.cat',
  'lib/filters.cat',
  'lib/fused-rmw.cat',
  'lib/linux-events.cat',
  'lib/linux-locks.cat',
  'lib/lock.cat',
  'lib/ncos.cat',
  'lib/no-tearing.cat',
  'lib/ppcfences.cat',
  'lib/ptx-axioms.cat',
  'lib/ptx-kernels.cat',
  'lib/ptx-synchronisation.cat',
  'lib/scopes.cat',
  'lib/split-rmw.cat',
  'lib/stdlib.cat',
  'lib/x86fences.cat',
)

sources += custom_target(
  input: models + model_library,
  output: 'embedded_models.c',
  command: [embed_files, 'cat', '@INPUT@'],
  capture: true,
)

install_data(models, install_dir: get_option('datadir') / 'fenceline' / 'models')
install_data(model_library, install_dir: get_option('datadir') / 'fenceline' / 'models' / 'lib')
