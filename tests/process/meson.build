# localedef complains of the categories that the locale leaves out, and writes it all the same.
localedef = find_program('localedef', required: false)
if localedef.found()
  run_command('mkdir', '-p', meson.current_build_dir(), check: true)
  run_command(
    localedef, '--force', '-f', files('comma.charmap'), '-i', files('comma.locale'),
    meson.current_build_dir() / 'comma',
    check: false,
  )
endif

child_harness = declare_dependency(
  link_with: static_library('children', 'children.c', '../support/files.c', dependencies: harness),
  dependencies: harness,
)

plain_tests += executable(
  'test_surroundings',
  'test_surroundings.c',
  c_args: '-DLOCALE_FOLDER="@0@"'.format(meson.current_build_dir()),
  dependencies: child_harness,
)
plain_tests += executable('test_full_disk', 'test_full_disk.c', dependencies: child_harness)

foreach name : ['container', 'float_mode', 'fork_and_exit', 'interrupt', 'small_stack']
  device_tests += executable('test_' + name, 'test_' + name + '.c', dependencies: child_harness)
endforeach
