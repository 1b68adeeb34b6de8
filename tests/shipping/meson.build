shipping_support = files('folders.c', '../support/files.c')
shipped_program = [files('test_shipped_program.c', '../tools/spawn.c'), shipping_support]

device_tests += executable('test_shipped_program', shipped_program, dependencies: harness)
plain_tests += executable(
  'test_saved_kernels',
  'test_saved_kernels.c',
  shipping_support,
  dependencies: harness,
)
plain_tests += executable(
  'test_privileged',
  'test_privileged.c',
  '../support/files.c',
  dependencies: core_harness,
)

if 'cuda' in plugins
  nvrtc_tests += executable(
    'test_shipped_program_compiles',
    shipped_program,
    c_args: '-DCOMPILE_ONLY',
    dependencies: harness,
  )
  nvrtc_tests += executable(
    'test_saved_for_cuda',
    'test_saved_for_cuda.c',
    shipping_support,
    dependencies: harness,
    link_with: mock_cuda,
  )
endif
