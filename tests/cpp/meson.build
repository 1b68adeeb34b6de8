if not has_cpp
  test('test_cpp', find_program('sh'), args: ['-c', 'echo "C++ is missing"; exit 77'], suite: 'plain')
  subdir_done()
endif

plain_tests += executable(
  'test_cpp',
  'test_cpp.cpp',
  'arrays.cpp',
  'functions.cpp',
  'manual.cpp',
  dependencies: [lanewise_cpp, cmocka],
  override_options: ['cpp_std=c++17', 'warning_level=3', 'optimization=0'],
)

test(
  'test_cpp_header',
  find_program('test_header.py'),
  args: meson.project_build_root() / 'bindings/cpp',
  suite: 'plain',
  depends: cpp_headers,
  timeout: 300,
)
