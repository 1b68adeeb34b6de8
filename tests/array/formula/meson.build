plain_tests += executable(
  'test_formula',
  'test_formula.c',
  '../../support/describe.c',
  '../../support/files.c',
  dependencies: harness,
)
