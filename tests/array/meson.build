foreach path : [
  'test_view',
  'schedule/test_fusion',
  'primitives/test_assign',
  'schedule/test_limits',
  'exchange/test_foreign',
  'primitives/test_segments',
  'schedule/test_faults',
  'primitives/test_huge',
  'exchange/test_dlpack',
  'exchange/test_array_text',
]
  device_tests += executable(fs.name(path), path + '.c', dependencies: harness)
endforeach
device_tests += executable('test_lifetime', 'schedule/test_lifetime.c', dependencies: harness)
plain_tests += executable('test_given_handles', 'primitives/test_given_handles.c', dependencies: harness)
device_tests += executable('test_scopes', 'scopes/test_scopes.c', dependencies: harness)
device_tests += executable('test_typed', 'exchange/test_typed.c', dependencies: harness)
plain_tests += executable('test_checks', 'test_checks.c', dependencies: harness)

device_tests += executable(
  'test_pitfalls',
  'schedule/test_pitfalls.c',
  '../support/describe.c',
  '../support/files.c',
  dependencies: harness,
)
device_tests += executable('test_apply', 'ops/test_apply.c', dependencies: raw_harness)

device_tests += executable('test_routines', 'ops/test_routines.c', dependencies: harness)
device_tests += executable('test_replay_arrays', 'ops/replay/test_replay_arrays.c', dependencies: harness)
plain_tests += executable('test_routine_checks', 'ops/test_routine_checks.c', dependencies: harness)

foreach path : [
  'ops/create/test_create',
  'ops/shapes/test_rearrange',
  'ops/statistics/test_statistics',
]
  broad_tests += executable(fs.name(path), path + '.c', dependencies: harness)
endforeach

subdir('ops/elementwise')
subdir('ops/fft')
subdir('ops/random')
subdir('ops/indexing')
subdir('ops/sort')
subdir('ops/sets')
subdir('ops/linalg')
subdir('ops/numerical')
subdir('exchange/npy')
subdir('formula')

plain_tests += executable('test_recipes', 'test_recipes.c', dependencies: inner_harness)
