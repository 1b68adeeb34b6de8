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
  'arguments.h',
  'calls.h',
  'routine_calls.h',
  'cpp.py',
  'cpp_kinds.py',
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

public_headers = run_command(
  'sh', '-c', 'printf "%s\\n" "$0"/*.h', meson.project_source_root() / 'include/lanewise',
  check: true,
).stdout().strip().split('\n')

# The exported functions. Code that is built with `unscoped` defines and calls those inside them.
generate_entries = find_program('entries.py')
entry_functions = custom_target(
  output: 'entries.c',
  command: [generate_entries, 'functions'],
  capture: true,
  depend_files: public_headers,
)
unscoped_names = custom_target(
  output: 'unscoped.h',
  command: [generate_entries, 'names'],
  capture: true,
  depend_files: public_headers,
)
unscoped = declare_dependency(sources: unscoped_names, compile_args: '-includeapi/unscoped.h')
