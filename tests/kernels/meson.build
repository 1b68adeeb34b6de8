foreach name : ['lengths', 'shapes']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: harness)
  device_tests += program
  shape_tests += program
endforeach

device_tests += executable('test_past_cache', 'test_past_cache.c', dependencies: harness)
nvrtc_tests += executable('test_variants', 'test_variants.c', dependencies: harness)

snippet_sources = ['test_snippet.c', '../support/describe.c']
device_tests += executable('test_snippet', snippet_sources, dependencies: harness)
nvrtc_tests += executable(
  'test_snippet_compiles',
  snippet_sources,
  c_args: '-DCOMPILE_ONLY',
  dependencies: harness,
)

raw_harness = declare_dependency(sources: files('raw_fixtures.c'), dependencies: harness)
foreach name : ['raw', 'arguments', 'native_programs', 'guards']
  source = 'test_@0@.c'.format(name)
  program = executable('test_' + name, source, dependencies: raw_harness)
  device_tests += program
  if name in ['raw', 'arguments']
    shape_tests += program
  endif
  nvrtc_tests += executable(
    'test_@0@_compiles'.format(name),
    source,
    c_args: '-DCOMPILE_ONLY',
    dependencies: raw_harness,
  )
endforeach
