# A plugin needs its vendor's headers to build, but links none of the vendor's libraries.

cuda_home = get_option('toolkit')
cuda_includes = []
if cuda_home == ''
  cuda_home = run_command(
    'sh', '-c', 'printf %s "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}"',
    check: true,
  ).stdout()

  # pip has put NVIDIA's wheels, which pyproject.toml requires, somewhere on Python's path.
  if is_wheel
    search_path = run_command(python, '-Pc', 'import sys; print(*sys.path, sep=":")', check: true)
    foreach folder : search_path.stdout().strip().split(':')
      foreach wheel : ['cuda_runtime', 'cuda_nvrtc']
        cuda_includes += '-isystem' + folder / 'nvidia' / wheel / 'include'
      endforeach
    endforeach
  endif
endif
cuda_includes += '-isystem' + cuda_home / 'include'
cuda_headers = declare_dependency(compile_args: cuda_includes)

# A toolkit before 12.0 lacks this signature.
has_cuda = get_option('cuda').allowed() and cc.has_header_symbol(
  'cudaTypedefs.h',
  'PFN_cuGetProcAddress_v12000',
  dependencies: cuda_headers,
) and cc.has_header('nvrtc.h', dependencies: cuda_headers)

# From a plugin in a wheel, the loader also searches other wheels in the same site-packages.
# NVIDIA's for CUDA 13 share a folder, and those for CUDA 12 have one each.
site_packages = '$ORIGIN/../../..'
nvidia_wheels = []
foreach folder : ['cu13', 'cuda_nvrtc', 'cublas', 'cusolver', 'cufft']
  nvidia_wheels += site_packages / 'nvidia' / folder / 'lib'
endforeach

# VkFFT mostly writes kernels, so its many lines may as well compile quickly.
has_opencl = get_option('opencl').allowed() and cc.has_header('CL/cl.h')
has_vkfft = has_opencl and get_option('vkfft').allowed() and cc.has_header('vkFFT.h')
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
      'ample_stack.c',
      'waits.c',
      'probe.c',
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
      'targets.c',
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
    'rpath': site_packages / 'scipy_openblas32/lib',
  },
}

plugins = {}
foreach name, backend : backends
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
      install_rpath: is_wheel ? backend.get('rpath', '') : '',
    ),
  }
endforeach

# PocketFFT is one header of C++. Where it has no package of its own, Pythran's has a copy.
pocketfft_header = ''
wants_pocketfft = 'host' in plugins and get_option('pocketfft').allowed()
if wants_pocketfft and add_languages('cpp', native: false, required: false)
  foreach header : [
    '/usr/lib/python3/dist-packages/pythran/pythonic/numpy/fft/pocketfft.hpp',
    'pocketfft_hdronly.h',
  ]
    pocketfft_header = meson.get_compiler('cpp').has_header(header) ? header : pocketfft_header
  endforeach
endif
has_pocketfft = pocketfft_header != ''

fft_modules = []
if has_pocketfft
  fft_modules += shared_module(
    'pocketfft',
    'host/fft/pocketfft.cpp',
    name_prefix: '',
    include_directories: private_includes,
    cpp_args: [
      f'-DPOCKETFFT_HEADER=<@pocketfft_header@>',
      '-ffp-contract=off',
      # Later versions of Meson turn these on, and they need a recent libstdc++.
      '-U_GLIBCXX_ASSERTIONS',
    ],
    link_args: '-Wl,--wrap=__cxa_atexit',
    gnu_symbol_visibility: 'inlineshidden',
    override_options: ['cpp_std=c++14', 'optimization=3', 'debug=false', 'werror=false'],
    install: true,
    install_dir: libdir / 'lanewise',
  )
endif

loaded_modules = fft_modules
foreach name, plugin : plugins
  loaded_modules += plugin
endforeach

# Whether each part is built, and otherwise what it needs.
foreach part, state : {
  'cuda': [has_cuda, 'the headers of CUDA 12.0 or later: install the CUDA Toolkit, and set CUDA_HOME'],
  'opencl': [has_opencl, 'CL/cl.h: install opencl-c-headers (Debian) or opencl-headers (Fedora)'],
  'host': ['host' in plugins, ''],
  'pocketfft': [
    has_pocketfft,
    'the host backend and PocketFFT: install g++ and libpocketfft-dev (python3-pythran on Debian 12)',
  ],
  'vkfft': [has_vkfft, 'the OpenCL backend and vkFFT.h: install libvkfft-dev (Debian)'],
}
  is_built = state[0]
  needs = 'needs ' + state[1]
  if get_option(part).enabled() and not is_built
    through_pip = is_wheel ? '--config-settings=setup-args=' : ''
    error(f'@part@ @needs@. To build without it, pass @through_pip@-D@part@=disabled')
  endif

  summary(
    part,
    is_built or get_option(part).disabled() ? is_built : [false, needs],
    section: part in backends ? 'Backends' : 'Other parts',
    bool_yn: true,
  )
endforeach

# The library looks in lanewise/ beside itself, in the build tree as in an install.
plugin_folder = meson.current_build_dir()
run_command('ln', '-sfn', 'backends', meson.project_build_root() / 'lanewise', check: true)
