device_tests += executable('test_numerical', 'test_numerical.c', dependencies: harness)
