# The C++ layer is headers alone, so it takes no C++ compiler to build or install.
subdir('lanewise/cpp')
install_subdir('lanewise', exclude_files: 'cpp/meson.build', install_dir: includedir)

lanewise_cpp = declare_dependency(
  sources: cpp_headers,
  include_directories: include_directories('.'),
  dependencies: lanewise,
)
