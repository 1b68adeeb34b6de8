reference = declare_dependency(sources: files('reference.c'), dependencies: [harness, libdl])

device_tests += executable('test_products', 'test_products.c', dependencies: reference)
device_tests += executable('test_matrices', 'test_matrices.c', dependencies: harness)
broad_tests += executable('test_matmul', 'test_matmul.c', dependencies: reference)
broad_tests += executable('test_library_factors', 'test_library_factors.c', dependencies: inner_harness)
plain_tests += executable('test_factor_calls', 'test_factor_calls.c', dependencies: inner_harness)
plain_tests += executable('test_product_checks', 'test_product_checks.c', dependencies: reference)
plain_tests += executable('test_product_bounds', 'test_product_bounds.c', dependencies: core_harness)
pocl_tests += executable('test_clblast', 'test_clblast.c', dependencies: reference)

if is_variable('mock_cublas')
  nvrtc_tests += executable(
    'test_cublas',
    'test_cublas.c',
    dependencies: [reference, cuda_headers],
    link_with: [mock_cuda, mock_cublas],
  )
endif

if is_variable('mock_cusolver')
  nvrtc_tests += executable(
    'test_cusolver',
    'test_cusolver.c',
    dependencies: core_harness,
    link_with: [mock_cuda, mock_cublas, mock_cusolver],
  )
endif
