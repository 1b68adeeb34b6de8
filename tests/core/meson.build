# These programs reach the core's internals, so they link it in place of the shared library.
core_fixtures = static_library(
  'core_fixtures',
  '../support/harness.c',
  'fixtures.c',
  'lazy_driver.c',
  include_directories: private_includes,
  dependencies: [cmocka, threads],
)
core_harness = declare_dependency(
  link_with: [core_fixtures, core],
  include_directories: private_includes,
  dependencies: [cmocka, threads, libdl, libm],
)

foreach name : [
  'error',
  'text',
  'span_tree',
  'options',
  'settings',
  'dtype',
  'plugin',
  'selection',
  'device',
  'history',
  'pool',
  'signals',
  'cache_files',
  'disk_cache',
  'module_cache',
  'launch',
]
  plain_tests += executable('test_' + name, 'test_@0@.c'.format(name), dependencies: core_harness)
endforeach

foreach name : ['buffer', 'module', 'process']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: core_harness)
  device_tests += program
  shape_tests += program
endforeach

# These launch no kernel on the device, so the mock CUDA driver runs them too.
foreach name : ['box', 'mapping', 'native', 'concurrency']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: core_harness)
  device_tests += program
  nvrtc_tests += program
endforeach
