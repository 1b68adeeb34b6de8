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
foreach folder : is_wheel ? ['cu13', 'cuda_nvrtc', 'cublas', 'cusolver'] : []
  nvidia_wheels += '$ORIGIN/../../../nvidia' / folder / 'lib'
endforeach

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
    'wanted': cc.has_header('CL/cl.h', required: get_option('opencl')),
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
    'dependencies': [],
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

# The library looks in lanewise/ beside itself, in the build tree as in an install.
plugin_folder = meson.current_build_dir()
run_command('ln', '-sfn', 'backends', meson.project_build_root() / 'lanewise', check: true)
