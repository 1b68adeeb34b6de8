foreach name : ['sets', 'histogram']
  broad_tests += executable('test_' + name, 'test_@0@.c'.format(name), dependencies: harness)
endforeach
plain_tests += executable('test_sets_checks', 'test_sets_checks.c', dependencies: harness)
