kernel_sources += embed.process(
  '../device/serial_access.h',
  '../device/serial_index.h',
  '../device/serial_runs.h',
  '../device/serial_scan.h',
  '../device/serial_scatter.h',
)
kernel_sources += files('cpu_tuning.c', 'generate_runs.c')
