device_tests += executable('test_random', 'test_random.c', dependencies: harness)
broad_tests += executable('test_random_dtypes', 'test_random_dtypes.c', dependencies: harness)
plain_tests += executable('test_random_checks', 'test_random_checks.c', dependencies: harness)
