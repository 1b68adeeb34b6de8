# These are alone in their folder, which tests put on LD_LIBRARY_PATH.
mock_cuda = shared_library(
  'cuda',
  'mock_cuda.c',
  'mock_graphs.c',
  'mock_programs.c',
  include_directories: private_includes,
  dependencies: [cuda_headers, threads],
  soversion: '1',
)
mock_cuda_folder = meson.current_build_dir()

mock_lapack = files('mock_lapack.c', '../../../backends/host/linalg/lapack.c')

# It takes the library's own declarations, which the backend's copies of them must agree with.
if cc.has_header('cublas_api.h', dependencies: cuda_headers)
  cuda_version = cc.get_define('CUDA_VERSION', prefix: '#include <cuda.h>', dependencies: cuda_headers)
  mock_cublas = shared_library(
    'cublas',
    'mock_cublas.c',
    'mock_cublas_routines.c',
    mock_lapack,
    include_directories: private_includes,
    dependencies: [cuda_headers, threads, libdl],
    link_with: mock_cuda,
    soversion: (cuda_version.to_int() / 1000).to_string(),
  )
endif

if is_variable('mock_cublas') and cc.has_header('cusolverDn.h', dependencies: cuda_headers)
  mock_cusolver = shared_library(
    'cusolver',
    'cusolver_declarations.c',
    'mock_cusolver.c',
    mock_lapack,
    include_directories: private_includes,
    dependencies: [cuda_headers, threads, libdl],
    link_with: mock_cuda,
    soversion: (cuda_version.to_int() / 1000 - 1).to_string(),
  )
endif

if cc.has_header('cufft.h', dependencies: cuda_headers)
  mock_cufft = shared_library(
    'cufft',
    'mock_cufft.c',
    include_directories: private_includes,
    dependencies: [cuda_headers, libm],
    link_with: mock_cuda,
    soversion: cc.get_define('CUFFT_VER_MAJOR', prefix: '#include <cufft.h>', dependencies: cuda_headers),
  )
endif
