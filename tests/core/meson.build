# These programs reach the core's internals, so they link it in place of the shared library.
core_fixtures = static_library(
  'core_fixtures',
  '../support/harness.c',
  'fixtures.c',
  'lazy_driver.c',
  include_directories: private_includes,
  dependencies: [cmocka, threads, unscoped],
)
core_harness = declare_dependency(
  link_with: [core_fixtures, core],
  include_directories: private_includes,
  dependencies: [cmocka, threads, libdl, libm, unscoped],
)

foreach path : [
  'base/test_error',
  'base/test_text',
  'pool/test_span_tree',
  'base/test_options',
  'base/test_settings',
  'types/test_dtype',
  'driver/test_plugin',
  'device/test_selection',
  'device/test_device',
  'stream/test_history',
  'pool/test_pool',
  'memory/test_signals',
  'module/test_cache_files',
  'module/test_disk_cache',
  'program/test_module_cache',
  'program/test_launch',
  'program/test_batch',
  'program/test_routine',
  'program/test_stand_in',
  'program/test_tiers',
]
  plain_tests += executable(fs.name(path), path + '.c', dependencies: core_harness)
endforeach

foreach path : ['memory/test_buffer', 'program/test_module', 'device/test_process']
  program = executable(fs.name(path), path + '.c', dependencies: core_harness)
  device_tests += program
  shape_tests += program
endforeach

device_tests += executable('test_replay', 'program/test_replay.c', dependencies: core_harness)

# These launch no kernel on the device, so the mock CUDA driver runs them too.
foreach path : [
  'memory/test_box',
  'memory/test_mapping',
  'memory/test_native',
  'stream/test_concurrency',
]
  program = executable(fs.name(path), path + '.c', dependencies: core_harness)
  device_tests += program
  nvrtc_tests += program
endforeach
