executable('quickstart', 'quickstart.c', dependencies: lanewise)
word_count = executable('word_count', 'word_count.c', dependencies: lanewise)
blur = executable('blur', 'blur.c', dependencies: lanewise)
executable('lattice_boltzmann', 'lattice_boltzmann.c', dependencies: [lanewise, libm])

applications = {}
foreach name : ['particles', 'csv_totals', 'kmeans', 'conjugate_gradient', 'monte_carlo']
  applications += {name: executable(name, name + '.c', dependencies: [lanewise, threads, libm])}
endforeach

has_cpp = add_languages('cpp', native: false, required: false)
if has_cpp
  applications += {
    'lattice_boltzmann_cpp': executable(
      'lattice_boltzmann_cpp',
      'lattice_boltzmann.cpp',
      dependencies: lanewise_cpp,
      override_options: 'cpp_std=c++17',
    ),
  }
endif

if mpi.found()
  executable('running_energy', 'running_energy.c', dependencies: lanewise_mpi)
endif
