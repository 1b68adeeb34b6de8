device_tests += executable('test_indexing', 'test_indexing.c', dependencies: harness)
foreach name : ['scatter', 'subscripts', 'select']
  broad_tests += executable('test_' + name, 'test_@0@.c'.format(name), dependencies: harness)
endforeach
plain_tests += executable('test_indexing_checks', 'test_indexing_checks.c', dependencies: harness)
