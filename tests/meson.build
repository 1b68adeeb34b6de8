fs = import('fs')

support = static_library(
  'support',
  'support/harness.c',
  'support/arrays.c',
  include_directories: private_includes,
  dependencies: [lanewise, cmocka],
)
harness = declare_dependency(
  link_with: support,
  include_directories: private_includes,
  dependencies: [lanewise, cmocka, threads, libm],
)

# For tests that also call the library's hidden functions.
inner_harness = declare_dependency(
  sources: files('support/harness.c', 'support/arrays.c'),
  link_whole: layers,
  include_directories: private_includes,
  dependencies: [cmocka, threads, libdl, libm, zip],
)

# Each folder adds its programs, named test_NAME, to these.
device_tests = [] # Run on every device, and with the GPU shapes on PoCL.
shape_tests = []  # Those of device_tests that also run with the shapes of a portable GPU.
tuned_gpu_tests = [] # Those that also run on PoCL with a GPU's own tiles, the small ones too.
broad_tests = []  # Compile many kernels, so they run on the host and on real GPUs, not on PoCL.
nest_tests = []   # Of the CPU's loop nests. Run on the host, interpreted and compiled.
plain_tests = []  # Run once, on the host.
pocl_tests = []   # Run once, with PoCL as the only OpenCL platform.
nvrtc_tests = []  # Run once, on the CUDA backend with a mock driver: kernels compile but do nothing.
broad_scripts = {} # By name. They run where broad_tests do.

subdir('core')
subdir('backends')
subdir('kernels')
subdir('array')
subdir('tools')
subdir('examples')
subdir('cpp')
subdir('manual')
subdir('process')
subdir('shipping')
subdir('fuzz')
subdir('peers')
subdir('faults/heap')
subdir('load')

if has_python
  broad_scripts += {'test_python': find_program('test_python.py')}
endif

pocl_vendors = meson.current_build_dir() / 'pocl-only'
found = run_command('support/find_devices.py', pocl_vendors, check: true).stdout().split()

on_pocl = {'LANEWISE_BACKEND': 'opencl:0', 'OCL_ICD_VENDORS': pocl_vendors + '/'}
has_pocl = 'opencl' in plugins and 'pocl' in found
without_pocl = has_pocl ? '' : 'PoCL or the OpenCL backend is missing'
without_host = 'host' in plugins ? '' : 'the host backend is not built'

# These suites compile every kernel. All their programs but these are also in the suite `long`, which
# a bare `./dev test` leaves out.
first_compiled = {
  'host-compiled': ['test_passes', 'test_past_cache'],
  'host-tiny-compiled': [],
  'pocl': ['test_opencl', 'test_table', 'test_check'],
  'pocl-gpu': ['test_pitfalls', 'test_faults'],
  'pocl-portable': [],
  'pocl-tuned': [],
  'intel': [],
}
always_long = ['test_variants', 'test_number_code', 'test_element_loops']

# These start first, so that no processor idles while the last of them ends.
slowest = always_long + ['test_shapes', 'test_lengths', 'test_segments', 'test_clblast']

# A GPU's kernels, for a CPU to run. Tiny tiles put every boundary within reach of small sizes.
gpu_shapes = {
  'chained': {
    'LANEWISE_CAPABILITIES': 'gpu=1,groups_keep_running=1',
    'LANEWISE_TUNING': 'lanes=4,warps=2,packs=2,chain_packs=3,chain_rounds=3,rows_per_unit=64,prefetch_bytes=1024,small_elements=0',
  },
  'portable': {
    'LANEWISE_CAPABILITIES': 'gpu=1,groups_keep_running=0,allocation_offset=8',
    'LANEWISE_TUNING': 'lanes=4,warps=2,packs=2,walk=2,wide_index=1,uploads=1,small_elements=0',
  },
}

# The same for a CPU's loop nests.
tiny_nests = {
  'LANEWISE_BACKEND': 'host',
  'LANEWISE_THREADS': '3',
  'LANEWISE_CPU_TUNING': 'segment=32,chunk_segments=2,group_work=64,cached_bytes=2048,uploads=1',
}

# These are about the built-in operations, and also run where there is no compiler.
built_in = [
  'accuracy', 'complex', 'create', 'elementwise', 'faults', 'fft', 'fft_by_maps', 'formula',
  'formula_functions', 'histogram', 'indexing', 'matmul', 'numerical', 'products', 'random',
  'random_dtypes', 'rearrange', 'relayed_scans', 'replay_arrays', 'routines', 'scatter', 'select',
  'sets', 'short_floats', 'sort', 'sort_types', 'statistics', 'subscripts', 'top_k', 'view',
]

# Broad tests that also run compiled, since their loops are of kinds that few others have.
broad_but_compiled = ['histogram', 'scatter', 'select', 'statistics']

# What has shown a difference between OpenCL runtimes, and what is quick.
on_intel = [
  'arguments', 'box', 'buffer', 'check', 'complex_operators', 'mapping', 'matrices', 'native',
  'native_programs', 'nest_room', 'random', 'raw', 'small_stack', 'snippet', 'table',
]

# Left out of `pocl`, where they compile for long. They still run with the same loop nests in
# `host-compiled`, and through the same backend in `pocl-gpu`.
not_on_pocl = [
  'assign', 'fft_steps', 'fixed_order', 'fusion', 'indexing', 'limits', 'matrices', 'numerical',
  'passes', 'pitfalls', 'products', 'routines', 'segments', 'sort', 'top_k', 'view',
]
foreach program : device_tests
  pocl_tests += program.name().substring(5) in not_on_pocl ? [] : program
endforeach

intel_tests = []
built_in_tests = []
compiled_tests = device_tests + nest_tests
foreach program : device_tests + broad_tests + nest_tests + plain_tests
  subject = program.name().substring(5)
  built_in_tests += subject in built_in ? program : []
  intel_tests += subject in on_intel ? program : []
  compiled_tests += subject in broad_but_compiled ? program : []
endforeach

# A suite with a reason to `skip` says so. A `wrapper` gets a folder of its own, and each program.
suites = {
  'plain': {'programs': plain_tests, 'skip': without_host, 'env': {'LANEWISE_BACKEND': 'host'}},
  'host': {
    'programs': device_tests + broad_tests + nest_tests,
    'scripts': broad_scripts,
    'skip': without_host,
    'env': {'LANEWISE_BACKEND': 'host'},
  },
  'host-bare': {
    'programs': built_in_tests,
    'skip': without_host,
    'env': {'LANEWISE_BACKEND': 'host', 'LANEWISE_CC': '', 'PATH': ''},
  },
  'host-compiled': {
    'programs': compiled_tests,
    'skip': without_host,
    'env': {'LANEWISE_BACKEND': 'host', 'LANEWISE_COMPILE': 'always'},
  },
  'host-tiny': {'programs': shape_tests + nest_tests, 'skip': without_host, 'env': tiny_nests},
  'host-tiny-compiled': {
    'programs': shape_tests,
    'skip': without_host,
    'env': tiny_nests + {'LANEWISE_COMPILE': 'always'},
  },
  'pocl': {'programs': pocl_tests, 'skip': without_pocl, 'env': on_pocl},
  'pocl-gpu': {
    'programs': device_tests,
    'skip': without_pocl,
    'env': on_pocl + gpu_shapes['chained'],
  },
  'pocl-portable': {
    'programs': shape_tests,
    'skip': without_pocl,
    'env': on_pocl + gpu_shapes['portable'],
  },
  'pocl-tuned': {
    'programs': tuned_gpu_tests,
    'skip': without_pocl,
    'env': on_pocl + {'LANEWISE_CAPABILITIES': 'gpu=1,groups_keep_running=1'},
  },
  'intel': {
    'programs': intel_tests,
    'skip': 'opencl' in plugins ? '' : 'the OpenCL backend is not built',
    'env': {'LANEWISE_BACKEND': 'opencl:0'},
    'wrapper': find_program('backends/with-intel-opencl'),
  },
  'nvrtc': {
    'programs': nvrtc_tests,
    'skip': 'cuda' in plugins ? '' : 'the CUDA backend is not built',
    'env': {'LANEWISE_BACKEND': 'cuda'},
  },
}
foreach name, backend : {'cuda': 'cuda', 'opencl-gpu': 'opencl'}
  if name in found
    suites += {
      name: {
        'programs': device_tests + broad_tests,
        'scripts': broad_scripts,
        'skip': backend in plugins ? '' : 'the backend for this GPU is not built',
        'env': {'LANEWISE_BACKEND': backend},
      },
    }
  endif
endforeach

needed = loaded_modules + cpp_headers

tool_paths = {}
tools = {'LANEWISE_CLI': 'cli', 'LANEWISE_BLUR': 'blur', 'LANEWISE_WORD_COUNT': 'word_count'}
foreach variable, target : tools
  if is_variable(target)
    needed += get_variable(target)
    tool_paths += {variable: get_variable(target).full_path()}
  endif
endforeach

needed += [counting_plugin, lattice_boltzmann]
foreach name, application : applications
  needed += application
endforeach
tool_paths += {
  'LANEWISE_EXAMPLES': meson.project_build_root() / 'docs/examples',
  'LANEWISE_COUNTING_PLUGIN': counting_plugin.full_path(),
}

if has_python
  needed += python_package
  tool_paths += {'PYTHONPATH': python_path}
else
  suites += {'python': {'skip': 'the Python package is not built'}}
endif

foreach name, suite : suites
  if suite['skip'] != ''
    test(name, find_program('sh'), args: ['-c', 'echo "$0"; exit 77', suite['skip']], suite: name)
    continue
  endif

  variables = environment(suite['env'] + tool_paths)
  variables.set('LANEWISE_PLUGIN_PATH', plugin_folder)
  variables.set('LANEWISE_CACHE_DIR', meson.current_build_dir() / 'kernel-cache' / name)
  variables.set('POCL_CACHE_DIR', meson.current_build_dir() / 'pocl-cache')
  variables.set('PYTHONDONTWRITEBYTECODE', '1')

  depends = needed
  if name == 'nvrtc'
    variables.prepend('LD_LIBRARY_PATH', mock_cuda_folder)
    depends += mock_cuda
  endif

  foreach program : suite['programs']
    title = program.name()
    is_long = title in always_long or title not in first_compiled.get(name, [title])
    test(
      title,
      suite.get('wrapper', program),
      args: 'wrapper' in suite ? [meson.project_build_root() / name, program] : [],
      suite: is_long ? [name, 'long'] : [name],
      env: variables,
      depends: depends,
      priority: title in slowest ? 1 : 0,
      timeout: 900,
    )
  endforeach
  foreach title, script : suite.get('scripts', {})
    test(title, script, suite: name, env: variables, depends: depends, priority: 2, timeout: 900)
  endforeach
endforeach

subdir('install')

if has_python
  test(
    'test_wheel',
    find_program('test_wheel.sh'),
    args: [meson.project_source_root(), get_variable('mock_cuda_folder', '')],
    suite: ['wheel', 'long'],
    depends: get_variable('mock_cuda', []),
    priority: 2,
    timeout: 1800,
  )
endif

test(
  'test_balance',
  find_program('examples/test_balance.sh'),
  args: [files('../docs/examples/balance.lua'), library],
  env: {
    'LANEWISE_BACKEND': 'host',
    'LANEWISE_PLUGIN_PATH': plugin_folder,
    'LANEWISE_CACHE_DIR': meson.current_build_dir() / 'kernel-cache/plain',
  },
  suite: 'plain',
  depends: needed,
)

if without_host == ''
  test(
    'test_sort_at_baseline',
    sort_types_test,
    env: {
      'LANEWISE_BACKEND': 'host',
      'LANEWISE_PLUGIN_PATH': plugin_folder,
      'LANEWISE_CACHE_DIR': meson.current_build_dir() / 'kernel-cache/plain',
      'LANEWISE_VECTORS': 'baseline',
    },
    suite: 'plain',
    depends: needed,
    timeout: 900,
  )
endif

test('test_layers', find_program('test_layers.py'), suite: 'plain')

if has_python and without_host == ''
  test(
    'test_parity',
    find_program('test_parity.py'),
    env: {
      'LANEWISE_BACKEND': 'host',
      'LANEWISE_PLUGIN_PATH': plugin_folder,
      'PYTHONPATH': python_path,
    },
    suite: 'plain',
    depends: needed,
  )
endif

subdir('plugins')
subdir('released')
subdir('oclgrind')
subdir('faults')

if has_python
  subdir('random')
endif

if mpi.found() and without_host == ''
  subdir('distributed')
else
  test('mpi', find_program('sh'), args: ['-c', 'echo "MPI is missing"; exit 77'], suite: 'mpi')
endif

# What `./dev bundle` takes, as lines of "LIST PATH".
bundled = []
foreach list, programs : {'device': device_tests + broad_tests + nest_tests, 'shape': shape_tests}
  foreach program : programs
    bundled += list + ' ' + program.full_path()
  endforeach
endforeach
foreach subject, program : get_variable('mpi_tests', {})
  bundled += 'ranks ' + program.full_path()
endforeach
foreach title, script : broad_scripts
  bundled += 'device ' + script.full_path()
endforeach
configure_file(output: 'bundled.txt', command: ['printf', '%s\\n', bundled], capture: true)
