array_sources += files(
  'lex.c',
  'parse.c',
  'formula_number.c',
  'formula_value.c',
  'formula_index.c',
  'formula_functions.c',
  'formula_call.c',
  'formula.c',
)
