array_sources += files('unique.c', 'lookup.c', 'bins.c', 'histogram.c')
array_sources += embed.process(files('bisect.kernel', 'even_bin.kernel', 'even_edge.kernel'))
