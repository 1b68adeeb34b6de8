foreach name : ['elementwise', 'short_floats', 'complex']
  device_tests += executable('test_' + name, 'test_@0@.c'.format(name), 'exact.c', dependencies: harness)
endforeach
foreach name : ['accuracy', 'offsets']
  broad_tests += executable('test_' + name, 'test_@0@.c'.format(name), 'exact.c', dependencies: harness)
endforeach
plain_tests += executable('test_type_rules', 'test_type_rules.c', dependencies: harness)
nvrtc_tests += executable('test_number_code', 'test_number_code.c', dependencies: harness)

reference = declare_dependency(sources: files('reference.c'), dependencies: [mpfr, libm])
device_tests += executable(
  'test_elementary',
  'test_elementary.c',
  'exact.c',
  dependencies: [harness, reference],
)
executable(
  'every_float32',
  'every_float32.c',
  include_directories: private_includes,
  dependencies: [lanewise, reference],
  build_rpath: '$ORIGIN/../lib',
)
