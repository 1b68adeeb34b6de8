foreach name : ['view', 'fusion', 'assign', 'limits', 'foreign', 'segments', 'faults', 'huge', 'dlpack']
  device_tests += executable('test_' + name, 'test_@0@.c'.format(name), dependencies: harness)
endforeach
device_tests += executable('test_lifetime', 'test_lifetime.c', dependencies: harness)
plain_tests += executable('test_given_handles', 'test_given_handles.c', dependencies: harness)
plain_tests += executable('test_checks', 'test_checks.c', dependencies: harness)

device_tests += executable(
  'test_pitfalls',
  'test_pitfalls.c',
  '../support/describe.c',
  '../support/files.c',
  dependencies: harness,
)
device_tests += executable('test_apply', 'test_apply.c', dependencies: raw_harness)

subdir('types')
subdir('random')
subdir('routines')
subdir('indexing')
subdir('sort')
subdir('sets')
subdir('linalg')
subdir('npy')
subdir('formula')
