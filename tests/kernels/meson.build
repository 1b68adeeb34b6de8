foreach path : ['gpu/test_lengths', 'gpu/test_shapes']
  program = executable(fs.name(path), path + '.c', dependencies: harness)
  device_tests += program
  shape_tests += program
endforeach

# These build passes by hand, so they link the layers in place of the shared library.
pass_harness = declare_dependency(
  sources: files('gpu/passes.c'),
  link_with: [kernels, interpreter],
  dependencies: core_harness,
)
foreach path : ['gpu/test_fixed_order', 'gpu/test_passes']
  program = executable(fs.name(path), path + '.c', dependencies: pass_harness)
  device_tests += program
  shape_tests += program
  tuned_gpu_tests += program
endforeach

tier_harness = declare_dependency(
  link_with: static_library('tiers', 'cpu/tiers.c', dependencies: harness),
  dependencies: harness,
)
foreach name : [
  'direct_loops',
  'layouts',
  'nest_folds',
  'nest_maps',
  'nest_places',
  'relayed_scans',
  'streamed_stores',
]
  nest_tests += executable('test_' + name, 'cpu/test_@0@.c'.format(name), dependencies: tier_harness)
endforeach

device_tests += executable('test_past_cache', 'cpu/test_past_cache.c', dependencies: harness)
device_tests += executable('test_nest_room', 'cpu/test_nest_room.c', dependencies: harness)
plain_tests += executable(
  'test_element_loops',
  'cpu/test_element_loops.c',
  dependencies: inner_harness,
)
nvrtc_tests += executable('test_variants', 'gpu/test_variants.c', dependencies: harness)

plain_tests += executable('test_long_loops', 'source/test_long_loops.c', dependencies: inner_harness)

snippet_sources = ['source/test_snippet.c', '../support/describe.c']
device_tests += executable('test_snippet', snippet_sources, dependencies: harness)
nvrtc_tests += executable(
  'test_snippet_compiles',
  snippet_sources,
  c_args: '-DCOMPILE_ONLY',
  dependencies: harness,
)

raw_harness = declare_dependency(sources: files('source/raw_fixtures.c'), dependencies: harness)
foreach path : [
  'source/test_raw',
  'source/test_arguments',
  'source/test_native_programs',
  'source/test_guards',
  'source/test_collectives',
  'source/test_complex_operators',
]
  source = path + '.c'
  program = executable(fs.name(path), source, dependencies: raw_harness)
  device_tests += program
  if path in ['source/test_raw', 'source/test_arguments']
    shape_tests += program
  endif
  nvrtc_tests += executable(
    fs.name(path) + '_compiles',
    source,
    c_args: '-DCOMPILE_ONLY',
    dependencies: raw_harness,
  )
endforeach
device_tests += executable('test_barriers', 'source/test_barriers.c', dependencies: raw_harness)
