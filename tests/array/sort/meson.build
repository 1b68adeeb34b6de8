sort_reference = files('sort_reference.c')

program = executable('test_sort', 'test_sort.c', sort_reference, dependencies: harness)
device_tests += program
shape_tests += program
