subdir('extension')
subdir('lanewise')
package_sources += files('lanewise/__main__.py')
numpy_folder = meson.current_source_dir() / 'lanewise/numpy'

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
  python.install_sources('_lanewise_dask.py', pure: false)
  install_subdir(
    numpy_folder,
    install_dir: package_folder,
    exclude_directories: ['__pycache__', '_ufuncs/__pycache__', 'lib/__pycache__', 'random/__pycache__'],
  )
  subdir_done()
endif

# With this folder on PYTHONPATH, the package is imported from the build tree.
python_path = meson.current_build_dir()
python_package = custom_target(
  input: [library, cli, extension, stubs, package_sources],
  output: 'links.txt',
  depend_files: meson.project_source_root() / 'pyproject.toml',
  command: [find_program('link_package.sh'), '@OUTDIR@/lanewise', '@INPUT@', numpy_folder],
  capture: true,
  build_by_default: true,
)
