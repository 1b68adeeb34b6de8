foreach name : ['formula', 'npy_load', 'npy_save']
  program = executable(
    'test_' + name,
    'test_@0@.c'.format(name),
    '../support/describe.c',
    '../support/files.c',
    dependencies: harness,
  )
  if name == 'npy_save'
    device_tests += program
  else
    plain_tests += program
  endif
endforeach

foreach name : ['elementwise', 'view', 'fusion', 'assign', 'limits', 'foreign']
  device_tests += executable('test_' + name, 'test_@0@.c'.format(name), dependencies: array_harness)
endforeach
device_tests += executable('test_lifetime', 'test_lifetime.c', dependencies: harness)
plain_tests += executable('test_checks', 'test_checks.c', dependencies: array_harness)

device_tests += executable('test_apply', 'test_apply.c', dependencies: raw_harness)
