reference = declare_dependency(sources: files('reference.c'), dependencies: harness)

broad_tests += executable('test_fft', 'test_fft.c', dependencies: reference)
broad_tests += executable('test_fft_by_maps', 'test_fft.c', c_args: '-DBY_MAPS', dependencies: reference)
device_tests += executable('test_fft_steps', 'test_fft_steps.c', dependencies: reference)
plain_tests += executable('test_fft_checks', 'test_fft_checks.c', dependencies: harness)

if has_vkfft
  pocl_tests += executable('test_vkfft', 'test_vkfft.c', dependencies: reference)
endif

if is_variable('mock_cufft')
  nvrtc_tests += executable(
    'test_cufft',
    'test_cufft.c',
    dependencies: [reference, cuda_headers],
    link_with: [mock_cuda, mock_cufft],
  )
endif
