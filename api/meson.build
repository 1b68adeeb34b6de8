# The table of array functions, and the program that derives code, a stub and an index from it.
generate_api = find_program('generate.py')
api_table = files(
  '../kernels/ir/builtins.h',
  'functions/create.ini',
  'functions/einsum.ini',
  'functions/elements.ini',
  'functions/fft.ini',
  'functions/folds.ini',
  'functions/indexing.ini',
  'functions/linalg.ini',
  'functions/numerical.ini',
  'functions/matrices.ini',
  'functions/order.ini',
  'functions/quantiles.ini',
  'functions/shapes.ini',
  'generate.py',
  'kinds.py',
  'table.py',
)
api_namespaces = ['fft', 'linalg']
formula_functions = custom_target(
  output: 'formula_functions.c',
  command: [generate_api, 'formula', '@OUTPUT@'],
  depend_files: api_table,
)
run_target(
  'update-index',
  command: [generate_api, 'index', meson.project_source_root() / 'docs/functions.md'],
)
