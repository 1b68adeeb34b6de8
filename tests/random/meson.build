random_programs = find_program('../test_random_programs.py')
broad_scripts += {'test_random_programs': random_programs}

# Where kernels are compiled, nearly all of the time goes into that, so those runs are short.
one_seed = ['--operations', '1', '--seed']
one_fused_seed = ['--modes', 'fused'] + one_seed
loops = ['--loops', '--modes', 'fused', '--programs', '3', '--operations']
all_tiers = ['--tiers', 'all', '--programs', '12']
on_a_gpu = {
  'test_random_programs': [],
  'test_narrow_programs': ['--narrow', '--programs', '30'],
  'test_random_loops': loops + ['20000'],
  'test_recorded_loops': loops + ['10000', '--recorded'],
}
random_runs = {
  'host': {
    'test_random_programs': one_seed + ['1', '--programs', '2'],
    'test_narrow_programs': one_seed + ['1', '--programs', '12', '--narrow'],
    'test_random_loops': loops + ['8000'],
    'test_recorded_loops': loops + ['3000', '--recorded'],
  },
  'host-tiny': {'test_random_threads': one_fused_seed + ['3', '--tiers', 'interpreted']},
  'host-compiled': {
    'test_random_tiers': one_fused_seed + ['4'] + all_tiers,
    'test_random_loops': loops + ['8000'], # Loops are cut otherwise where kernels must be compiled.
  },
  'host-tiny-compiled': {'test_random_tiers': one_fused_seed + ['5'] + all_tiers},
  'pocl': {'test_narrow_programs': one_fused_seed + ['2', '--programs', '1', '--narrow']},
  'pocl-gpu': {'test_random_programs': one_fused_seed + ['21', '--programs', '2']},
  'pocl-portable': {'test_random_programs': one_fused_seed + ['22', '--programs', '1']},
  'cuda': on_a_gpu,
  'opencl-gpu': on_a_gpu,
}

foreach name, runs : random_runs
  if name not in suites or suites[name]['skip'] != ''
    continue
  endif

  variables = suites[name]['env'] + {
    'PYTHONPATH': python_path,
    'PYTHONDONTWRITEBYTECODE': '1',
    'LANEWISE_PLUGIN_PATH': plugin_folder,
    'LANEWISE_CACHE_DIR': meson.project_build_root() / 'tests/kernel-cache' / name,
    'POCL_CACHE_DIR': meson.project_build_root() / 'tests/pocl-cache',
  }
  foreach title, arguments : runs
    # Only the comparison of tiers is about the generated code.
    flags = title == 'test_random_tiers' ? '' : '-O0'
    test(
      title,
      random_programs,
      args: arguments,
      suite: name in first_compiled ? [name, 'long'] : [name],
      env: variables + {'LANEWISE_CFLAGS': flags},
      depends: needed,
      timeout: 900,
    )
  endforeach
endforeach
