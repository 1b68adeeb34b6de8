cmocka = dependency('cmocka')
harness = declare_dependency(
  sources: files('support/harness.c'),
  include_directories: private_includes,
  dependencies: [lanewise, cmocka, threads, libm],
)

# Each folder adds its programs to one of these.
device_tests = [] # Run on every backend, and with the GPU shapes on PoCL.
plain_tests = []  # Run once.

subdir('core')
subdir('backends')
subdir('kernels')
subdir('array')
subdir('tools')

foreach program : plain_tests + device_tests
  test(program.name(), program)
endforeach
