project(
  'lanewise',
  'c',
  version: '0.2.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized', 'libdir=lib'],
)

cc = meson.get_compiler('c')
if not cc.has_header_symbol('features.h', '__GLIBC__')
  error('Lanewise needs glibc, and this compiler uses another C library, such as musl')
endif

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

# glibc has this function only from 2.30 on.
if not cc.has_function('gettid')
  add_project_arguments(
    '-includesys/syscall.h',
    '-Dgettid()=((pid_t)syscall(SYS_gettid))',
    language: 'c',
  )
endif

public_includes = include_directories('include')
private_includes = include_directories('include', '.')
threads = dependency('threads')
libdl = cc.find_library('dl', required: false)
libm = cc.find_library('m')
if not cc.has_header('xxhash.h')
  error('xxhash.h was not found: install libxxhash-dev (Debian, Ubuntu) or xxhash-devel (Fedora)')
endif

zip = dependency('libzip', version: '>=1.6', required: false)
if not zip.found()
  error('libzip was not found: install pkg-config, and libzip-dev (Debian) or libzip-devel (Fedora)')
endif

is_wheel = get_option('wheel')
wants_python = is_wheel ? true : get_option('python').disable_auto_if(meson.is_subproject())
python = import('python').find_installation('python3', required: wants_python)
has_python = python.found()
if has_python
  python_headers = declare_dependency(compile_args: ['-isystem', python.get_variable('INCLUDEPY')])

  # The stable ABI has this from Python 3.11 on.
  has_python = cc.has_header_symbol('Python.h', 'PyType_GetName', dependencies: python_headers)
  if not has_python and (is_wheel or get_option('python').enabled())
    error(
      'Python.h of Python 3.11 or later was not found:',
      'install python3-dev (Debian, Ubuntu) or python3-devel (Fedora)',
    )
  endif
endif

# A wheel holds the whole install inside its package. It cannot hold links, so there the library's
# one file is named by its soname.
if is_wheel
  package_folder = python.get_install_dir(pure: false) / 'lanewise'
  bindir = package_folder / 'bin'
  libdir = package_folder / 'lib'
  includedir = package_folder / 'include'
  library_version = '0'
else
  package_folder = ''
  bindir = get_option('bindir')
  libdir = get_option('libdir')
  includedir = get_option('includedir')
  library_version = meson.project_version()
endif

# Turns a source file into `static const char NAME_text[]`, in NAME.text.h.
embed = generator(
  find_program('scripts/embed.py'),
  output: '@BASENAME@.text.h',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

# Each layer adds itself to `layers`.
layers = []
subdir('api')
subdir('core')
subdir('kernels')
subdir('array')

# Never unloaded: plugins, their threads and thread-local errors outlive a dlclose.
library = shared_library(
  'lanewise',
  link_whole: layers,
  dependencies: [threads, libdl, libm],
  link_args: [
    '-Wl,-z,nodelete',
    '-Wl,-Bsymbolic-functions',
    '-Wl,--version-script=' + meson.current_source_dir() / 'api/exports.map',
  ],
  version: library_version,
  soversion: '0',
  install: true,
  install_dir: libdir,
)
lanewise = declare_dependency(link_with: library, include_directories: public_includes)

install_subdir('include/lanewise', install_dir: includedir)

# An install refers to its own parts by relative paths alone, so that it can be moved.
up_from = {}
foreach folder : ['bindir', 'datadir', 'libdir']
  steps = []
  foreach step : get_option(folder).split('/')
    steps += '..'
  endforeach
  up_from += {folder: '/'.join(steps)}
endforeach
program_rpath = is_wheel ? '$ORIGIN/../lib' : '$ORIGIN' / up_from['bindir'] / libdir

subdir('backends')
subdir('tools')
subdir('bindings/cpp')

summary('python', has_python, section: 'Other parts', bool_yn: true)
if has_python
  subdir('bindings/python')
endif

if is_wheel
  # The libraries that are compiled in from headers, whose licences ask for a notice.
  compiled_in = {'xxhash': ['xxhash.h', 'c']}
  if has_vkfft
    compiled_in += {'vkfft': ['vkFFT.h', 'c']}
  endif
  if has_pocketfft
    compiled_in += {'pocketfft': [pocketfft_header, 'cpp']}
  endif

  foreach name, used : compiled_in
    header = used[0]
    language = used[1]
    custom_target(
      output: name + '.txt',
      command: [
        find_program('scripts/header_notice.py'),
        header,
        meson.get_compiler(language).cmd_array(),
        get_option(language + '_args'),
        '-x' + language.replace('pp', '++'),
      ],
      capture: true,
      install: true,
      install_dir: package_folder / 'licenses',
    )
  endforeach
  subdir_done()
endif

subdir('packaging')

mpi = dependency('mpi', language: 'c', include_type: 'system', required: get_option('mpi'))
summary('mpi', mpi.found(), section: 'Other parts', bool_yn: true)
if mpi.found()
  subdir('distributed')
endif

if meson.is_subproject()
  subdir_done()
endif

subdir('docs/examples')

cmocka = dependency('cmocka', required: get_option('tests'))
mpfr = dependency('mpfr', static: true, required: get_option('tests'))
if cmocka.found() and mpfr.found()
  subdir('tests')
endif
