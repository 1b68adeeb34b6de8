array_sources += files(
  'npy_header.c',
  'npy_item.c',
  'npy_input.c',
  'npy_load.c',
  'output_file.c',
  'npy_save.c',
)
