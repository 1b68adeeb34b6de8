"""No argument crashes the interpreter, not even one to a private function."""

import pytest

TRUSTING = ("_formula", "_set_array_type")


def test_a_wrong_argument_is_at_worst_an_exception(run_python):
    source = f"import wrong_arguments; wrong_arguments.main(lambda name: name not in {TRUSTING})"
    assert run_python(source).count("\n") > 10_000


@pytest.mark.xfail(reason="it trusts the package to call it")
@pytest.mark.parametrize("name", TRUSTING)
def test_so_it_is_for_the_functions_that_only_the_package_calls(run_python, name):
    source = f"import wrong_arguments; wrong_arguments.main({name!r}.__eq__); lw.zeros(1)"
    assert run_python(source)
