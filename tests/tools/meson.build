foreach name : ['cli', 'blur', 'word_count']
  program = executable(
    'test_' + name,
    'test_@0@.c'.format(name),
    'spawn.c',
    '../support/files.c',
    dependencies: harness,
  )
  if name == 'cli'
    plain_tests += program
  else
    device_tests += program
  endif
endforeach
