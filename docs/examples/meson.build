# The project's own code leaves fields out, which a user's -Wextra reports.
example = declare_dependency(compile_args: '-Wmissing-field-initializers', dependencies: lanewise)

executable('quickstart', 'quickstart.c', dependencies: example)
word_count = executable('word_count', 'word_count.c', dependencies: example)
blur = executable('blur', 'blur.c', dependencies: example)
lattice_boltzmann = executable('lattice_boltzmann', 'lattice_boltzmann.c', dependencies: [example, libm])

applications = {}
foreach name : ['particles', 'csv_totals', 'kmeans', 'conjugate_gradient', 'monte_carlo']
  applications += {name: executable(name, name + '.c', dependencies: [example, threads, libm])}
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
  executable('running_energy', 'running_energy.c', dependencies: [example, lanewise_mpi])
endif
