# The library's own cost at two sizes of its input.
executable(
  'scaling',
  'scaling.c',
  'scaling_cases.c',
  include_directories: private_includes,
  link_with: idle_driver,
  dependencies: [lanewise, libm],
)

# Raw kernels on the host beside PoCL.
executable(
  'barriers',
  'barriers.c',
  embed.process('barriers.kernel'),
  include_directories: private_includes,
  dependencies: [lanewise, libm],
)

# Programs that time Lanewise beside another library. They need a GPU to run, and find the library
# both from here and from a bundle's bin.

if 'cuda' in plugins
  loaders = files(
    '../../backends/cuda/symbols.c',
    '../../backends/cuda/toolkit.c',
    '../../backends/cuda/compile.c',
    '../../backends/cuda/devices.c',
    '../../backends/cuda/cublas.c',
  )
  foreach name : ['bare_driver', 'bare_product']
    executable(
      name,
      name + '.c',
      loaders,
      include_directories: private_includes,
      dependencies: [lanewise, cuda_headers, threads, libdl, libm],
      build_rpath: '$ORIGIN/../lib',
    )
  endforeach
endif

# This one is slow to compile, so only `./dev peers` and `./dev bundle` build it.
nvcc = find_program(cuda_home / 'bin/nvcc', 'nvcc', required: false)
if not nvcc.found()
  subdir_done()
endif

# Machine code for sm_90, and PTX for later GPUs.
nvcc_flags = ['-O2', '-std=c++17', '-arch=sm_90']

cub_objects = []
foreach name : ['cub_scan', 'cub_rows']
  cub_objects += custom_target(
    input: name + '.cu',
    output: name + '.o',
    depfile: name + '.d',
    command: [
      nvcc, nvcc_flags, '--extended-lambda',
      '-I', meson.project_source_root(), '-I', meson.project_source_root() / 'include',
      '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
    ],
  )
endforeach

custom_target(
  input: cub_objects,
  output: 'cub_scan',
  depends: library,
  command: [
    nvcc, nvcc_flags, '@INPUT@', '-o', '@OUTPUT@',
    '-L', meson.project_build_root(), '-llanewise', '-L', cuda_home / 'lib',
    '-Xlinker', '-rpath=$ORIGIN/../lib:$ORIGIN/../..',
    '-Xcompiler', '-static-libstdc++,-static-libgcc',
  ],
)

if mpi.found()
  executable('scan_on_ranks', 'scan_on_ranks.c', dependencies: lanewise_mpi)
endif
