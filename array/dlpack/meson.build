array_sources += files('dlpack_terms.c', 'dlpack_export.c', 'dlpack_import.c')
