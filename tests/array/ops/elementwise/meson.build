foreach name : ['elementwise', 'short_floats', 'complex']
  device_tests += executable('test_' + name, 'test_@0@.c'.format(name), 'exact.c', dependencies: harness)
endforeach
foreach name : ['accuracy', 'offsets']
  broad_tests += executable('test_' + name, 'test_@0@.c'.format(name), 'exact.c', dependencies: harness)
endforeach
plain_tests += executable('test_type_rules', 'test_type_rules.c', dependencies: harness)
nvrtc_tests += executable('test_number_code', 'test_number_code.c', dependencies: harness)
