array_sources += files(
  'results.c',
  'host_number.c',
  'constants.c',
  'ramp.c',
  'ranges.c',
  'triangles.c',
  'broadcast.c',
  'join.c',
  'repeat.c',
  'roll.c',
  'diff.c',
  'reduction.c',
  'moments.c',
  'extremes.c',
  'truth.c',
)

array_sources += embed.process(
  files('ramp.kernel', 'repeat.kernel', 'roll.kernel'),
  files('moments.kernel', 'float_rank.kernel', 'extremes.kernel'),
)
