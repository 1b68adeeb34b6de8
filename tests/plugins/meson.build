# The test builds these itself. This target is how clang-tidy comes to see them.
static_library(
  'plugin_sources',
  'faulty.c',
  'first_abi.c',
  'registered.c',
  'tiny.c',
  include_directories: public_includes,
  build_by_default: false,
)

test(
  'test_plugins',
  find_program('test_plugins.sh'),
  args: [
    meson.project_build_root(),
    get_option('prefix'),
    get_option('bindir'),
    get_option('libdir'),
    get_option('includedir'),
  ],
  suite: 'plain',
  depends: needed + [library],
  timeout: 900,
)
