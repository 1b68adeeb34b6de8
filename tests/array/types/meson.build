device_tests += executable('test_elementwise', 'test_elementwise.c', dependencies: harness)
