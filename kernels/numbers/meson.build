kernel_sources += embed.process(files(
  '../device/booleans.h',
  '../device/comparisons.h',
  '../device/complex_numbers.h',
  '../device/floats.h',
  '../device/functions.h',
  '../device/integers.h',
  '../device/rounding.h',
  '../device/short_floats.h',
))
kernel_sources += files(
  'generate_casts.c',
  'generate_numbers.c',
  'host_numbers.c',
  'predefined.c',
  'prune.c',
)
