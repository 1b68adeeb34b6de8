foreach name : ['lengths', 'shapes']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: array_harness)
  device_tests += program
  shape_tests += program
endforeach

nvrtc_tests += executable('test_variants', 'test_variants.c', dependencies: array_harness)

device_tests += executable(
  'test_snippet',
  'test_snippet.c',
  '../support/describe.c',
  dependencies: harness,
)
