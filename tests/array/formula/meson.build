foreach name : ['test_formula', 'test_formula_functions']
  plain_tests += executable(
    name,
    name + '.c',
    'examples.c',
    '../../support/describe.c',
    '../../support/files.c',
    dependencies: harness,
  )
endforeach
