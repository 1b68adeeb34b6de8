watched_plugins = []
foreach name, plugin : plugins
  watched_plugins += shared_module(
    'watched-' + name,
    name_prefix: '',
    objects: plugin.extract_all_objects(recursive: false),
    link_args: wrap_arguments,
    dependencies: [threads, libdl, libm] + backends[name]['dependencies'],
  )
endforeach

test_failures = executable(
  'test_failures',
  'test_failures.c',
  'failing_driver.c',
  'steps.c',
  'array_programs.c',
  'kernel_programs.c',
  'log_programs.c',
  'memory_programs.c',
  '../shipping/folders.c',
  '../support/files.c',
  c_args: '-DWATCHED_PLUGINS="@0@"'.format(meson.current_build_dir()),
  dependencies: watched_library,
  export_dynamic: true,
)

on_host = {'LANEWISE_BACKEND': 'host'}
sweeps = {
  'test_failures': {
    'arguments': ['quick', 'driver', 'driver-warm', 'host-warm'],
    'suite': ['host'],
    'env': on_host,
    'skip': without_host,
  },
  'test_failures while kernels are made': {
    'arguments': ['quick', 'host-first', 'host'],
    'suite': ['host', 'long'],
    'env': on_host,
    'skip': without_host,
  },
  'test_failures while kernels are compiled': {
    'arguments': ['quick', 'driver'],
    'suite': ['host', 'long'],
    'env': on_host + {'LANEWISE_COMPILE': 'always'},
    'skip': without_host,
  },
  'test_failures of slow programs': {
    'arguments': ['slow', 'driver', 'host-warm'],
    'suite': ['host', 'long'],
    'env': on_host,
    'skip': without_host,
  },
  'test_failures of transfers': {
    'arguments': ['*_memory_*', 'driver-warm', 'host-warm'],
    'suite': ['pocl', 'long'],
    'env': on_pocl,
    'skip': without_pocl,
  },
}

# A suite that is skipped has said so already.
foreach title, sweep : sweeps
  if sweep['skip'] == ''
    test(
      title,
      test_failures,
      args: sweep['arguments'],
      suite: sweep['suite'],
      env: sweep['env'] + {'POCL_CACHE_DIR': meson.current_build_dir() / '../pocl-cache'},
      depends: watched_plugins,
      priority: 1,
      timeout: 900,
    )
  endif
endforeach
