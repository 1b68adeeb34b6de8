subdir('extension')
subdir('lanewise')
package_sources += files('lanewise/__main__.py')

# Not python.extension_module, which knows the stable ABI only from Meson 1.3 on.
extension = shared_module(
  '_core',
  extension_sources,
  name_prefix: '',
  name_suffix: 'abi3.so',
  include_directories: private_includes,
  dependencies: [lanewise, python_headers, threads, libm],
  build_rpath: '$ORIGIN/lib',
  install: is_wheel,
  install_dir: package_folder,
  install_rpath: '$ORIGIN/lib',
)

stubs = []
foreach module : ['core'] + api_namespaces
  stubs += custom_target(
    output: '_@0@.pyi'.format(module),
    command: [generate_api, 'stub', '@OUTPUT@'],
    depend_files: [api_table, 'handwritten.pyi'],
    install: is_wheel,
    install_dir: package_folder,
  )
endforeach

if is_wheel
  python.install_sources(package_sources, subdir: 'lanewise', pure: false)
  subdir_done()
endif

# With this folder on PYTHONPATH, the package is imported from the build tree.
python_path = meson.current_build_dir()
python_package = custom_target(
  input: [library, cli, extension, stubs, package_sources],
  output: 'links.txt',
  command: [find_program('link_package.sh'), '@OUTDIR@/lanewise', '@INPUT@'],
  capture: true,
  build_by_default: true,
)
