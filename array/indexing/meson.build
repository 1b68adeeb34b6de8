array_sources += files(
  'selection.c',
  'scatter.c',
  'take.c',
  'subscripts.c',
  'get_set.c',
  'select.c',
)
array_sources += embed.process(files('indices.kernel'))
