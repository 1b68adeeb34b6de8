rig = declare_dependency(sources: files('rig.c'), dependencies: [harness, libdl])

device_tests += executable('test_table', 'test_table.c', dependencies: rig)

if 'host' in plugins
  plain_tests += executable('test_host', 'test_host.c', dependencies: rig)
  plain_tests += executable('test_inexact_division', 'test_inexact_division.c', dependencies: rig)
endif

pocl_tests += executable(
  'test_opencl',
  'test_opencl.c',
  '../../backends/opencl/log.c',
  dependencies: rig,
)
pocl_tests += executable('test_small_groups', 'test_small_groups.c', dependencies: rig)

if 'opencl' in plugins
  pocl_tests += executable(
    'test_flawed_opencl',
    'test_flawed_opencl.c',
    objects: plugins['opencl'].extract_all_objects(recursive: false),
    dependencies: [rig, vkfft],
  )
endif

if 'cuda' in plugins
  subdir('mock')
  nvrtc_tests += executable(
    'test_cuda_memory',
    'test_cuda_memory.c',
    dependencies: [harness, cuda_headers],
    link_with: mock_cuda,
  )
  nvrtc_tests += executable(
    'test_cuda_devices',
    'test_cuda_devices.c',
    dependencies: harness,
    link_with: mock_cuda,
  )
  nvrtc_tests += executable(
    'test_cuda_graphs',
    'test_cuda_graphs.c',
    dependencies: [core_harness, cuda_headers],
    link_with: mock_cuda,
  )
  nvrtc_tests += executable(
    'test_cuda',
    'test_cuda.c',
    dependencies: [rig, cuda_headers],
    link_with: mock_cuda,
  )

  # The oldest and the newest NVRTC, and that of PyTorch's wheels, each for its oldest and newest
  # GPU and for the one with a tuning of its own. NVRTC 12.0 gives PTX for sm_120.
  nvrtc_versions = executable(
    'test_nvrtc_versions',
    'test_nvrtc_versions.c',
    dependencies: [harness, libdl],
    link_with: mock_cuda,
  )
  foreach version, gpus : {
    '12.0.76': ['50', '90', '120'],
    '12.8.93': ['70', '90', '120'],
    '13.5.79': ['75', '90', '121'],
  }
    test(
      'test_nvrtc_versions with ' + version,
      find_program('with-nvrtc'),
      args: [meson.project_build_root() / 'nvrtc', version, nvrtc_versions, gpus],
      env: {
        'LANEWISE_BACKEND': 'cuda',
        'LANEWISE_PLUGIN_PATH': plugin_folder,
        'LD_LIBRARY_PATH': mock_cuda_folder,
      },
      suite: ['nvrtc', 'long'],
      depends: [plugins['cuda']] + get_variable('mock_cublas', []),
      timeout: 900,
    )
  endforeach
endif
