kernel_sources += embed.process(files(
  '../device/booleans.h',
  '../device/comparisons.h',
  '../device/floats.h',
  '../device/functions.h',
  '../device/integers.h',
))
kernel_sources += files(
  'predefined.c',
  'generate_numbers.c',
)
