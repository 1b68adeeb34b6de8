array_sources += files(
  'promote.c',
  'facts.c',
  'cast.c',
  'builtin.c',
  'elementwise.c',
)
