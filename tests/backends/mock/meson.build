# Alone in its folder, which tests put on LD_LIBRARY_PATH.
mock_cuda = shared_library(
  'cuda',
  'mock_cuda.c',
  'mock_programs.c',
  include_directories: private_includes,
  dependencies: [cuda_headers, threads],
  soversion: '1',
)
mock_cuda_folder = meson.current_build_dir()
