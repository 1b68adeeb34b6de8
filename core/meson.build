core = static_library(
  'core',
  'error.c',
  'version.c',
  'text.c',
  'hash.c',
  'options.c',
  'settings.c',
  'identifier.c',
  'dtype.c',
  'struct_dtype.c',
  include_directories: private_includes,
  dependencies: [threads, libdl],
  pic: true,
)
layers += core
