array_sources += files('sort.c')
