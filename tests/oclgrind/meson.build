if 'opencl' not in plugins or without_host != ''
  skip = 'echo "the OpenCL or the host backend is not built"; exit 77'
  test('oclgrind', find_program('sh'), args: ['-c', skip], suite: ['oclgrind', 'long'])
  subdir_done()
endif

foreach name, shapes : gpu_shapes
  test(
    'test_races of @0@ kernels'.format(name),
    find_program('test_races.py'),
    env: shapes + tool_paths + {
      'LANEWISE_CAPABILITIES': shapes['LANEWISE_CAPABILITIES'] + ',exact_blocks=1',
      'LANEWISE_CACHE_DIR': meson.current_build_dir() / '../kernel-cache/oclgrind',
      'LANEWISE_PLUGIN_PATH': plugin_folder,
    },
    suite: ['oclgrind', 'long'],
    depends: needed,
    priority: 1,
    timeout: 900,
  )
endforeach
