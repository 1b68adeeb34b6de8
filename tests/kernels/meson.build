foreach name : ['lengths', 'shapes']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: array_harness)
  device_tests += program
  shape_tests += program
endforeach

nvrtc_tests += executable('test_variants', 'test_variants.c', dependencies: array_harness)

snippet_sources = ['test_snippet.c', '../support/describe.c']
device_tests += executable('test_snippet', snippet_sources, dependencies: harness)
nvrtc_tests += executable(
  'test_snippet_compiles',
  snippet_sources,
  c_args: '-DCOMPILE_ONLY',
  dependencies: harness,
)
