# It sees the public headers alone. A file uses only those listed before it.
mpi_includes = include_directories('include')
mpi_library = shared_library(
  'lanewise-mpi',
  'failure.c',
  'options.c',
  'collective.c',
  'comm.c',
  'cuda_aware.c',
  'message.c',
  'rows.c',
  'gather.c',
  'combine.c',
  'fold.c',
  'reduce.c',
  'scan.c',
  'files.c',
  include_directories: mpi_includes,
  dependencies: [lanewise, mpi, threads, libdl],
  version: meson.project_version(),
  soversion: '0',
  install: true,
  install_rpath: '$ORIGIN',
)
lanewise_mpi = declare_dependency(
  link_with: mpi_library,
  include_directories: mpi_includes,
  dependencies: [lanewise, mpi],
)

meson.override_dependency(
  'lanewise-mpi',
  declare_dependency(dependencies: [lanewise_mpi, lanewise_dep], version: meson.project_version()),
)

install_headers('include/lanewise/mpi.h', subdir: 'lanewise')
configure_file(
  input: 'lanewise-mpi.pc.in',
  output: 'lanewise-mpi.pc',
  configuration: package_values,
  install_dir: libdir / 'pkgconfig',
)
