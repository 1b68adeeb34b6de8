mpi_tests = {}
foreach subject : ['folds', 'exchange', 'failures', 'costs', 'huge']
  name = 'test_mpi_' + subject
  mpi_tests += {
    subject: executable(name, name + '.c', 'ranks.c', dependencies: [harness, lanewise_mpi, libdl]),
  }
endforeach

on_ranks = find_program('on-ranks')
mpi_variables = {
  'LANEWISE_PLUGIN_PATH': plugin_folder,
  'LANEWISE_CACHE_DIR': meson.current_build_dir() / '../kernel-cache/mpi',
  'POCL_CACHE_DIR': meson.current_build_dir() / '../pocl-cache',
  'OCL_ICD_VENDORS': pocl_vendors + '/',
}

# Ranks take their backends from a list in turn. PoCL compiles slowly, so its runs are long. The
# runs of one subject are spread out, so that the later ones find their kernels in the cache.
mixed = has_pocl ? 'opencl,host' : 'host'
runs = [['huge', 2, 'host', ['long']]]
subjects = ['folds', 'exchange', 'failures', 'costs']
foreach subject : subjects
  runs += [[subject, 3, 'host', []]]
endforeach
foreach count : [1, 2, 3, 4]
  foreach subject : subjects
    runs += [[subject, count, mixed, ['long']]]
  endforeach
endforeach

foreach run : runs
  # Each rank compiles the snippets for itself, and only one subject repays an optimiser.
  flags = run[0] == 'huge' ? '' : '-O0'
  test(
    'test_mpi_@0@ on @1@ of @2@'.format(run[0], run[1], run[2]),
    on_ranks,
    args: [run[1].to_string(), mpi_tests[run[0]]],
    env: mpi_variables + {'RANK_BACKENDS': run[2], 'LANEWISE_CFLAGS': flags},
    suite: ['mpi'] + run[3],
    depends: needed,
    timeout: 900,
  )
endforeach

if 'cuda' in plugins
  on_mock_gpus = executable(
    'test_mpi_cuda',
    'test_mpi_cuda.c',
    'ranks.c',
    dependencies: [harness, lanewise_mpi],
    link_with: mock_cuda,
    export_dynamic: true,
  )
  test(
    'test_mpi_cuda',
    on_ranks,
    args: ['3', on_mock_gpus],
    env: mpi_variables,
    suite: 'mpi',
    depends: needed,
    timeout: 900,
  )
endif

test(
  'test_mpi_example',
  find_program('test_mpi_example.sh'),
  args: [
    meson.project_build_root(),
    meson.project_source_root() / 'docs/examples/running_energy.c',
    get_option('prefix'),
    get_option('bindir'),
    get_option('libdir'),
  ],
  env: mpi_variables,
  suite: 'mpi',
  depends: needed + [mpi_library],
  timeout: 900,
)
