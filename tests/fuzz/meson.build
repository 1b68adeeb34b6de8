idle_driver = static_library('idle_driver', 'idle_driver.c', include_directories: private_includes)

plain_tests += executable(
  'test_stated_limits',
  'test_stated_limits.c',
  '../support/files.c',
  link_with: idle_driver,
  dependencies: harness,
)

# Only the build that `run` makes has libFuzzer. The others compile the targets too, and link none.
has_fuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')
foreach name : ['cache', 'formula', 'npy', 'npz', 'signature', 'snippet']
  build_target(
    'fuzz_' + name,
    'fuzz_@0@.c'.format(name),
    'target.c',
    target_type: has_fuzzer ? 'executable' : 'static_library',
    include_directories: private_includes,
    link_with: [idle_driver, layers],
    link_args: has_fuzzer ? '-fsanitize=fuzzer' : [],
    dependencies: [threads, libdl, libm],
  )
endforeach
