array_sources += files(
  'promote.c',
  'cast.c',
  'builtin.c',
  'elementwise.c',
)
