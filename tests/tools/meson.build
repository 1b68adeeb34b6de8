foreach path : ['cli/test_cli', 'cli/test_trace', 'bench/test_bench', 'check/test_check']
  program = executable(
    fs.name(path),
    path + '.c',
    'spawn.c',
    '../support/files.c',
    dependencies: harness,
  )
  if path != 'check/test_check'
    plain_tests += program
  else
    device_tests += program
  endif
endforeach

nvrtc_tests += executable(
  'test_check_compiles',
  'check/test_check.c',
  'spawn.c',
  '../support/files.c',
  c_args: '-DCOMPILE_ONLY',
  dependencies: harness,
)
