"""`python -m lanewise`, which the `lanewise` command also runs."""

import os
import signal
import subprocess
import sys


def run(*arguments, stdout=subprocess.PIPE):
    command = [sys.executable, "-m", "lanewise", *arguments]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True)


def test_the_arguments_reach_the_program():
    done = run("eval", "sum(arange(1000))")
    assert (done.returncode, done.stdout) == (0, "499500\n")


def test_a_failure_keeps_its_status_and_message():
    done = run("eval", "sum(")
    assert done.returncode == 1
    assert "expected a value" in done.stderr


def test_a_closed_pipe_ends_the_program_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = run("--help", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, "")
