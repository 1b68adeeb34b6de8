project(
  'lanewise',
  'c',
  version: '0.1.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized', 'libdir=lib'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DLANEWISE_VERSION="@0@"'.format(meson.project_version()),
  '-fvisibility=hidden',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wvla',
  '-Wno-missing-field-initializers',
  language: 'c',
)

# Direct calls, which show in the time of a small operation.
add_project_arguments('-fno-semantic-interposition', '-fno-plt', language: 'c')

public_includes = include_directories('include')
private_includes = include_directories('include', '.')
threads = dependency('threads')
libdl = cc.find_library('dl', required: false)
libm = cc.find_library('m')
cc.has_header('xxhash.h', required: true)

# Turns a source file into `static const char NAME_text[]`, in NAME.text.h.
embed = generator(
  find_program('tools/embed.py'),
  output: '@BASENAME@.text.h',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

# Each layer adds itself to `layers`.
layers = []
subdir('core')
subdir('kernels')
subdir('array')

# Never unloaded: plugins, their threads and thread-local errors outlive a dlclose.
library = shared_library(
  'lanewise',
  link_whole: layers,
  dependencies: [threads, libdl, libm],
  link_args: ['-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions'],
  version: meson.project_version(),
  soversion: '0',
  install: true,
)
lanewise = declare_dependency(link_with: library, include_directories: public_includes)

install_subdir('include/lanewise', install_dir: get_option('includedir'))

# An install refers to its own parts by relative paths alone, so that it can be moved.
up_from = {}
foreach folder : ['bindir', 'libdir']
  steps = []
  foreach step : get_option(folder).split('/')
    steps += '..'
  endforeach
  up_from += {folder: '/'.join(steps)}
endforeach
program_rpath = '$ORIGIN' / up_from['bindir'] / get_option('libdir')

configure_file(
  input: 'lanewise.pc.in',
  output: 'lanewise.pc',
  configuration: {
    'up_from_libdir': up_from['libdir'],
    'libdir': get_option('libdir'),
    'includedir': get_option('includedir'),
    'version': meson.project_version(),
  },
  install_dir: get_option('libdir') / 'pkgconfig',
)

subdir('backends')
subdir('tools')
subdir('docs/examples')

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
