foreach name : ['npy_load', 'npy_save']
  program = executable(
    'test_' + name,
    'test_@0@.c'.format(name),
    '../../support/describe.c',
    '../../support/files.c',
    dependencies: harness,
  )
  if name == 'npy_save'
    device_tests += program
  else
    plain_tests += program
  endif
endforeach
