# A plugin needs its vendor's headers to build, but links none of the vendor's libraries.

cuda_home = get_option('toolkit')
if cuda_home == ''
  cuda_home = run_command(
    'sh', '-c', 'printf %s "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}"',
    check: true,
  ).stdout()
endif
cuda_headers = declare_dependency(compile_args: ['-isystem', cuda_home / 'include'])

# A toolkit before 12.0 lacks this signature.
has_cuda = cc.has_header_symbol(
  'cudaTypedefs.h',
  'PFN_cuGetProcAddress_v12000',
  dependencies: cuda_headers,
  required: get_option('cuda'),
) and cc.has_header('nvrtc.h', dependencies: cuda_headers, required: get_option('cuda'))

# From the plugin in a wheel, the loader also searches NVIDIA's wheels in the same site-packages.
# Those of CUDA 13 share a folder, and those of CUDA 12 have one each.
nvidia_wheels = []
foreach folder : is_wheel ? ['cu13', 'cuda_nvrtc', 'cublas', 'cusolver', 'cufft'] : []
  nvidia_wheels += '$ORIGIN/../../../nvidia' / folder / 'lib'
endforeach

# VkFFT mostly writes kernels, so its many lines may as well compile quickly.
has_opencl = cc.has_header('CL/cl.h', required: get_option('opencl'))
has_vkfft = has_opencl and cc.has_header('vkFFT.h', required: get_option('vkfft'))
vkfft = []
if has_vkfft
  vkfft = declare_dependency(
    compile_args: '-DHAS_VKFFT',
    link_with: static_library(
      'vkfft',
      'opencl/transforms.c',
      include_directories: private_includes,
      override_options: ['optimization=0', 'debug=false'],
      pic: true,
    ),
    dependencies: libm,
  )
endif

backends = {
  'cuda': {
    'wanted': has_cuda,
    'sources': [
      'symbols.c',
      'toolkit.c',
      'compile.c',
      'devices.c',
      'memory.c',
      'programs.c',
      'graphs.c',
      'transforms.c',
      'cublas.c',
      'linalg/cusolver.c',
      'linalg/handles.c',
      'linalg/solvers.c',
      'linalg/factors.c',
      'products.c',
      '../plans.c',
      'routines.c',
      'driver.c',
    ],
    'dependencies': [cuda_headers],
    'rpath': ':'.join(nvidia_wheels),
  },
  'opencl': {
    'wanted': has_opencl,
    'sources': [
      '../container.c',
      'symbols.c',
      'devices.c',
      'pocl.c',
      'log.c',
      'compile.c',
      'memory.c',
      'programs.c',
      'products.c',
      '../plans.c',
      'routines.c',
      'driver.c',
    ],
    'dependencies': [vkfft],
  },
  'host': {
    'wanted': get_option('host').allowed(),
    'sources': [
      '../container.c',
      'job.c',
      'workers.c',
      'stream.c',
      'memory.c',
      'processor.c',
      'janitor.c',
      'workspace.c',
      'compile.c',
      'load.c',
      'fft/transforms.c',
      'programs.c',
      'linalg/libraries.c',
      'linalg/lapack.c',
      'linalg/factors.c',
      'linalg/products.c',
      '../plans.c',
      'routines.c',
      'driver.c',
    ],
    'dependencies': [libm],
  },
}

plugins = {}
foreach name, backend : backends
  summary(name, backend['wanted'], section: 'Backends', bool_yn: true)
  if not backend['wanted']
    continue
  endif

  sources = [embed.process(name / 'prelude.h', name / 'raw_prelude.h', 'ptx_prelude.h')]
  foreach source : backend['sources']
    sources += name / source
  endforeach

  plugins += {
    name: shared_module(
      'lanewise-' + name,
      sources,
      name_prefix: '',
      include_directories: private_includes,
      dependencies: [threads, libdl] + backend['dependencies'],
      link_args: '-Wl,-z,nodelete',
      install: true,
      install_dir: libdir / 'lanewise',
      install_rpath: backend.get('rpath', ''),
    ),
  }
endforeach

# PocketFFT is one header of C++. Where it has no package of its own, Pythran's has a copy.
pocketfft_header = ''
if 'host' in plugins and add_languages('cpp', native: false, required: get_option('pocketfft'))
  foreach header : [
    '/usr/lib/python3/dist-packages/pythran/pythonic/numpy/fft/pocketfft.hpp',
    'pocketfft_hdronly.h',
  ]
    pocketfft_header = meson.get_compiler('cpp').has_header(header) ? header : pocketfft_header
  endforeach
endif
has_pocketfft = get_option('pocketfft').require(
  pocketfft_header != '',
  error_message: 'install libpocketfft-dev, or python3-pythran on Debian 12',
).allowed()

fft_modules = []
if has_pocketfft
  fft_modules += shared_module(
    'pocketfft',
    'host/fft/pocketfft.cpp',
    name_prefix: '',
    include_directories: private_includes,
    cpp_args: [f'-DPOCKETFFT_HEADER=<@pocketfft_header@>', '-ffp-contract=off'],
    link_args: '-Wl,--wrap=__cxa_atexit',
    gnu_symbol_visibility: 'inlineshidden',
    override_options: ['cpp_std=c++14', 'optimization=3', 'debug=false', 'werror=false'],
    install: true,
    install_dir: libdir / 'lanewise',
  )
endif

# The library looks in lanewise/ beside itself, in the build tree as in an install.
plugin_folder = meson.current_build_dir()
run_command('ln', '-sfn', 'backends', meson.project_build_root() / 'lanewise', check: true)
