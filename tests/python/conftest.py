"""What the tests share. They run on the default device, so on the one of LANEWISE_BACKEND."""

import gc
import os
import subprocess
import sys
import textwrap

import pytest

import lanewise as lw

# Only for a program that hangs.
PATIENCE_SECONDS = 200


@pytest.fixture
def backend():
    """Such as "cuda"."""
    return lw.Device().name.partition(":")[0]


@pytest.fixture
def host():
    """The host's device, whatever the default one is."""
    try:
        return lw.Device("host")
    except RuntimeError as error:
        pytest.skip(str(error))


@pytest.fixture
def cuda(backend):
    if backend != "cuda":
        pytest.skip("the default device is not of CUDA")
    return lw.Device()


@pytest.fixture
def beside_host(backend):
    """The default device, if the host cannot see its memory."""
    if backend == "host":
        pytest.skip("the default device is the host")
    return lw.Device()


@pytest.fixture
def live_bytes():
    """A function that gives the growth of that counter since the test began."""

    def count():
        gc.collect()
        return lw.counters()["live_bytes"]

    before = count()
    return lambda: count() - before


@pytest.fixture
def run_python(tmp_path):
    """Runs source, with `lw` imported, in a new interpreter. It must end well and say nothing."""

    def run(source, **variables):
        program = "import lanewise as lw\n" + textwrap.dedent(source)
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **variables}
        done = subprocess.run(
            [sys.executable, "-X", "faulthandler", "-c", program],
            env=environment,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        assert (done.returncode, done.stderr) == (0, ""), done.stdout[-500:] + done.stderr
        return done.stdout

    return run
