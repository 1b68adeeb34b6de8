"""No argument crashes the interpreter, not even one to a private function."""


def test_a_wrong_argument_is_at_worst_an_exception(run_python):
    source = "import wrong_arguments; wrong_arguments.main(); lw.zeros(1)"
    assert run_python(source).count("\n") > 10_000
