kernel_sources += embed.process(files('../device/raw.h'))
kernel_sources += files(
  'template.c',
  'raw_signature.c',
  'raw_traits.c',
  'raw_source.c',
  'raw_globals.c',
  'raw_program.c',
  'raw_kernel.c',
  'raw_launch.c',
)
