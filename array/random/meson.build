array_sources += embed.process(
  files('draw_float32.kernel', 'draw_float64.kernel', 'draw_integers.kernel'),
)
array_sources += files('random.c')
