foreach name : ['npy_load', 'npy_save', 'npz', 'records']
  program = executable(
    'test_' + name,
    'test_@0@.c'.format(name),
    '../../../support/describe.c',
    '../../../support/files.c',
    dependencies: harness,
  )
  if name in ['npy_save', 'records']
    device_tests += program
  else
    plain_tests += program
  endif
endforeach
