kernel_sources += embed.process(files(
  '../device/sort_arguments.h',
  '../device/sort_chain.h',
  '../device/sort_count.kernel',
  '../device/sort_keys.h',
  '../device/sort_rank.h',
  '../device/sort_rows.kernel',
  '../device/sort_scatter.kernel',
  '../device/sort_scatter_serial.kernel',
))
kernel_sources += files(
  'radix.c',
  'radix_plan.c',
  'radix_program.c',
  'radix_tuning.c',
)
