kernel_sources = []

kernel_sources += embed.process(
  'device/access.h',
  'device/chain.h',
  'device/grid.h',
  'device/group.h',
  'device/index.h',
  'device/operand.h',
  'device/operator.h',
  'device/pass.kernel',
  'device/places.h',
  'device/reduce.h',
  'device/rounds.h',
  'device/scan.h',
  'device/scatter.h',
  'device/tile.h',
)
kernel_sources += files(
  'layout.c',
  'function.c',
  'operator.c',
  'pass.c',
  'space.c',
  'schedule.c',
  'tuning.c',
  'bins.c',
  'tiling.c',
  'variant.c',
  'split.c',
  'generate_declarations.c',
  'truths.c',
  'generate_instances.c',
  'generate_stages.c',
  'generate_rounds.c',
  'generate.c',
  'dispatch.c',
  'explain.c',
  'run.c',
)

subdir('snippet')
subdir('numbers')
subdir('raw')
subdir('serial')
subdir('sort')

kernels = static_library('kernels', kernel_sources, include_directories: private_includes, pic: true)
layers += kernels
