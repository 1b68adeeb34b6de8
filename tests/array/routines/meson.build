device_tests += executable('test_routines', 'test_routines.c', dependencies: harness)
plain_tests += executable('test_routine_checks', 'test_routine_checks.c', dependencies: harness)

foreach name : ['create', 'rearrange', 'statistics']
  broad_tests += executable('test_' + name, 'test_@0@.c'.format(name), dependencies: harness)
endforeach
