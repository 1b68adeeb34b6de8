# How other projects find Lanewise: by pkg-config or CMake in an install, or as a Meson subproject.
package_values = {
  'up_from_libdir': up_from['libdir'],
  'libdir': libdir,
  'includedir': includedir,
  'version': meson.project_version(),
  'pointer_size': cc.sizeof('void *'),
}
foreach file, folder : {
  'lanewise.pc': 'pkgconfig',
  'lanewise-config.cmake': 'cmake/lanewise',
  'lanewise-config-version.cmake': 'cmake/lanewise',
}
  configure_file(
    input: file + '.in',
    output: file,
    configuration: package_values,
    format: 'cmake@',
    install_dir: libdir / folder,
  )
endforeach

# The plugins are loaded, not linked, so a program waits for them through an empty header.
with_plugins = custom_target(
  output: 'with_plugins.h',
  command: ['touch', '@OUTPUT@'],
  depends: loaded_modules,
)
lanewise_dep = declare_dependency(
  sources: with_plugins,
  dependencies: lanewise_cpp,
  version: meson.project_version(),
)
meson.override_dependency('lanewise', lanewise_dep)

if meson.is_subproject()
  subdir_done()
endif

# The manual lies as it does in the source, and so its links to pages and to headers hold.
manual_folder = get_option('datadir') / 'doc/lanewise'
install_data('../README.md', '../CHANGELOG.md', '../CONTRIBUTING.md', install_dir: manual_folder)
install_subdir(
  '../docs',
  exclude_files: 'examples/meson.build',
  exclude_directories: 'examples/__pycache__',
  install_dir: manual_folder,
)
install_symlink(
  'include',
  pointing_to: '../..' / up_from['datadir'] / includedir,
  install_dir: manual_folder,
)
