# The flags of each vector level: see level.h.
vector_levels = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mbmi2', '-mpopcnt']
  avx512 = ['-mavx512f', '-mavx512vl', '-mavx512bw', '-mavx512dq', '-mprefer-vector-width=512']
  vector_levels += {'avx2': avx2, 'avx512': avx2 + avx512}
endif

# Device code is compiled as backends/host/compile.c has it, but with one vector loop and no more.
loop_options = ['c_std=gnu11', 'optimization=3', 'debug=false']
loop_flags = [
  '-w',
  '-ffp-contract=off',
  '-fno-math-errno',
  '-fno-trapping-math',
  '-fno-strict-aliasing',
]
if cc.get_id() == 'gcc'
  loop_flags += [
    '-fno-tree-pre',
    '--param=max-completely-peel-times=4',
    '--param=vect-epilogues-nomask=0',
  ]
endif

loop_generator = files('builtin_loops.py', 'number_types.py')
loop_environment = {'PYTHONDONTWRITEBYTECODE': '1', 'PYTHONPATH': meson.current_source_dir()}
loop_libraries = []
foreach level, flags : vector_levels
  names = []
  foreach group : ['float32', 'float64', 'integers', 'casts', 'others', 'table']
    names += f'@group@_@level@.c'
  endforeach

  sources = custom_target(
    output: names,
    command: [find_program('builtin_loops.py'), level, '@OUTDIR@'],
    env: loop_environment,
    depend_files: [loop_generator, files('../../ir/builtins.h')],
    depfile: level + '.d',
  )
  loop_libraries += static_library(
    'loops_' + level,
    sources,
    c_args: loop_flags + flags,
    override_options: loop_options,
    include_directories: private_includes,
    pic: true,
  )
endforeach
