rig = declare_dependency(sources: files('rig.c'), dependencies: [harness, libdl])

device_tests += executable('test_table', 'test_table.c', dependencies: rig)

if 'host' in plugins
  plain_tests += executable('test_host', 'test_host.c', dependencies: rig)
endif

pocl_tests += executable(
  'test_opencl',
  'test_opencl.c',
  '../../backends/opencl/log.c',
  dependencies: rig,
)

if 'cuda' in plugins
  subdir('mock')
  nvrtc_tests += executable(
    'test_cuda_memory',
    'test_cuda_memory.c',
    dependencies: [harness, cuda_headers],
    link_with: mock_cuda,
  )
  nvrtc_tests += executable(
    'test_cuda',
    'test_cuda.c',
    dependencies: [rig, cuda_headers],
    link_with: mock_cuda,
  )
endif
