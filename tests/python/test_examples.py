"""The Python programs of the README and the manual."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import lanewise as lw

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs/examples"

pytestmark = pytest.mark.skipif(not EXAMPLES.is_dir(), reason="the manual is not beside the tests")


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def test_the_readme_shows_the_quickstart():
    assert python_blocks(ROOT / "README.md") == [(EXAMPLES / "quickstart.py").read_text()]


def test_the_quickstart_sums_the_large_squares():
    names = runpy.run_path(str(EXAMPLES / "quickstart.py"))
    squares = np.asarray(names["x"], np.float64) ** 2
    assert float(names["y"][-1]) == pytest.approx(squares[squares > 0.25].sum(), rel=1e-5)


def test_the_quickstart_gives_the_same_sum_with_an_empty_path(host, run_python):
    source = (EXAMPLES / "quickstart.py").read_text() + "print(float(y[-1]).hex())\n"
    on_host = {"LANEWISE_BACKEND": "host", "LANEWISE_CC": ""}
    compiled = run_python(source, LANEWISE_COMPILE="always", **on_host)
    bare = run_python(source, PATH="", LANEWISE_COMPILE="", LANEWISE_CACHE_DIR="", **on_host)
    assert bare.splitlines()[-1] == compiled.splitlines()[-1]


@pytest.mark.parametrize("page", ["python", "numpy", "porting"])
def test_the_claims_in_a_page_of_the_manual_hold(page):
    blocks = python_blocks(ROOT / f"docs/{page}.md")
    assert sum(block.count("assert") for block in blocks) >= len(blocks) > 0

    names = {}
    for block in blocks:
        exec(block, names)


@pytest.mark.parametrize("order", "CF")
def test_kmeans_finds_clusters_that_lie_apart(order):
    true_labels = np.arange(600) % 3
    noise = np.random.default_rng(1).normal(size=(600, 24))
    points = np.asarray(noise + 20 * np.eye(3, 24)[true_labels], np.float16, order=order)

    cluster = runpy.run_path(str(EXAMPLES / "kmeans.py"))["cluster"]
    owner = lw.asarray(points) if order == "C" else lw.asarray(points.T).T
    centres, labels = map(np.asarray, cluster(owner, 3, rounds=10))

    assert np.array_equal(labels, labels[:3][true_labels]) and len(set(labels[:3])) == 3
    for number, centre in enumerate(centres):
        mean = points[labels == number].astype(np.float64).mean(axis=0)
        np.testing.assert_allclose(centre, mean, atol=1e-4)
