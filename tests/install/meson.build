# client/ is a project of its own, which these build outside the tree.
test(
  'test_install',
  find_program('test_install.sh'),
  args: [
    meson.project_build_root(),
    meson.project_version(),
    get_option('prefix'),
    get_option('bindir'),
    get_option('libdir'),
    get_option('datadir'),
  ],
  suite: 'plain',
  depends: needed + [library],
  timeout: 900,
)

test(
  'test_subproject',
  find_program('test_subproject.sh'),
  args: meson.project_version(),
  suite: ['subproject', 'long'],
  priority: 1,
  timeout: 900,
)
