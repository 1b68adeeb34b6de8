foreach name : ['cli', 'bench', 'check', 'blur', 'word_count']
  program = executable(
    'test_' + name,
    'test_@0@.c'.format(name),
    'spawn.c',
    '../support/files.c',
    dependencies: harness,
  )
  if name in ['cli', 'bench']
    plain_tests += program
  else
    device_tests += program
  endif
endforeach

nvrtc_tests += executable(
  'test_check_compiles',
  'test_check.c',
  'spawn.c',
  '../support/files.c',
  c_args: '-DCOMPILE_ONLY',
  dependencies: harness,
)
