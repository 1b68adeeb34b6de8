# The pages are not listed, so it always runs.
fragments = custom_target(
  output: 'fragments.h',
  command: [find_program('extract.py'), '@OUTPUT@'],
  build_always_stale: true,
)
plain_tests += executable(
  'test_manual',
  'test_manual.c',
  '../support/files.c',
  fragments,
  dependencies: harness,
)

test(
  'test_pages',
  find_program('test_pages.py'),
  args: [meson.project_build_root(), get_option('prefix'), get_option('bindir'), get_option('libdir')],
  env: {
    'LANEWISE_BACKEND': 'host',
    'LANEWISE_CACHE_DIR': meson.current_build_dir() / '../kernel-cache/plain',
  },
  suite: 'plain',
  timeout: 900,
)
