sort_reference = files('sort_reference.c')

program = executable('test_sort', 'test_sort.c', sort_reference, dependencies: harness)
device_tests += program
shape_tests += program

program = executable('test_top_k', 'test_top_k.c', sort_reference, dependencies: harness)
device_tests += program
shape_tests += program

sort_types_test = executable(
  'test_sort_types',
  'test_sort_types.c',
  sort_reference,
  dependencies: harness,
)
broad_tests += sort_types_test
plain_tests += executable('test_sort_checks', 'test_sort_checks.c', dependencies: harness)
nvrtc_tests += executable('test_sort_variants', 'test_sort_variants.c', dependencies: harness)
