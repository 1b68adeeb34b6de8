kernel_sources += files('cpu_tuning.c')
