# heap.c stands in for these functions, in a library that is linked into the test program and in
# plugins that are linked anew from the usual ones' objects.
wrap_arguments = []
foreach function : [
  'malloc', 'calloc', 'realloc', 'posix_memalign', 'free', 'mmap64', 'munmap',
  'spares_take', 'spares_put',
  'strdup', 'strndup', 'vasprintf', 'asprintf', '__getdelim',
  'getline', '__vasprintf_chk', '__asprintf_chk',
  'fopen64', 'open_memstream', 'scandir64', 'pthread_create',
]
  wrap_arguments += '-Wl,--wrap=' + function
endforeach

watched_library = declare_dependency(
  sources: files('heap.c', '../../support/arrays.c', '../../support/harness.c'),
  link_whole: layers,
  link_args: wrap_arguments,
  include_directories: private_includes,
  dependencies: [cmocka, threads, libdl, libm],
)
