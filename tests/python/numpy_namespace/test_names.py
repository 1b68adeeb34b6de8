"""What lanewise.numpy lacks or refuses, its files and settings, and NumPy's own functions."""

import collections
import copy
import pickle
import re
from pathlib import Path

import numpy
import pytest

import lanewise as lw
import lanewise.numpy as np

PAGE = Path(__file__).parents[3] / "docs/numpy.md"


def test_a_missing_name_is_named():
    with pytest.raises(AttributeError, match=r"no 'busday_count'.*numpy\.asarray"):
        np.busday_count  # noqa: B018
    assert set(dir(np)) <= set(numpy.__all__) and not hasattr(np, "operand")


@pytest.mark.skipif(not PAGE.exists(), reason="the manual is not beside the tests")
def test_the_manual_lists_all_that_is_missing():
    section = PAGE.read_text().partition("## What is missing")[2]
    listed = set(re.findall(r"`(\w+)`", section))
    missing = {name for name in numpy.__all__ if name[0] != "_" and not hasattr(np, name)}
    missing |= {
        name for name in dir(numpy.ndarray) if name[0] != "_" and not hasattr(lw.Array, name)
    }
    assert missing - listed == set()
    assert set(np.linalg.__all__) == set(numpy.linalg.__all__)
    assert set(np.fft.__all__) == set(numpy.fft.__all__)


@pytest.mark.parametrize(
    "line, named",
    [
        ("np.sort(x, order='a')", "order"),
        ("np.add(x, x, signature='dd->d')", "signature"),
        ("np.add(x, x, order='F')", "order"),
        ("np.quantile(x, 0.5, method='inverted_cdf', weights=x)", "weights"),
        ("np.histogram(x, 'doane')", "doane"),
        ("np.zeros(2, 'datetime64[s]')", "datetime64"),
        ("np.array(['a'])", "str"),
        ("np.zeros(2, object)", "object"),
        ("np.sum(x, hurry=True)", "hurry"),
        ("np.errstate(divide='raise')", "divide"),
        ("np.r_['0,2', x]", "directive"),
        ("np.load('x.npy', mmap_mode='r')", "mmap_mode"),
        ("np.max(x * 1j)", "complex128"),
        ("numpy.busday_count(x, x)", "busday_count"),
        ("numpy.isnat(x)", "isnat"),
    ],
)
def test_what_is_lacking_is_refused_by_name(line, named):
    with pytest.raises((TypeError, NotImplementedError, ValueError), match=named):
        eval(line, {"np": np, "numpy": numpy, "x": np.ones(2)})


@pytest.mark.parametrize(
    "line",
    [
        "np.exp(x)",
        "np.add.reduce(x[:, None], axis=1)",
        "np.sum(x[:, None], 1)",
        "np.concatenate([x, host])",
        "np.where(host > 1, x, 0)",
        "np.linalg.solve(np.eye(3, like=x) * 2, x)",
        "np.fft.fft(x)",
        "np.matmul(np.eye(3), x, out=np.zeros_like(x))",
        "np.lib.stride_tricks.sliding_window_view(x, 2)",
        "np.broadcast_arrays(x, None)[0]",
        "host * x",
        "np.float32(2) * x",
        "np.int64(2) < x",
    ],
)
def test_numpys_own_functions_keep_the_work_on_the_device(line):
    host = numpy.array([1.0, 2.0, 3.0])
    got, expected = (
        eval(line, {"np": numpy, "host": host, "x": x}) for x in (np.array(host), host)
    )
    assert isinstance(got, lw.Array)
    numpy.testing.assert_allclose(got.to_numpy(), expected, strict=True, atol=1e-15)


def test_an_array_of_numpys_is_written_in_place():
    host = same = numpy.ones(3, "f4")
    host += np.arange(3)
    numpy.copyto(host, np.zeros(3), where=np.arange(3) == 1)
    assert host is same and host.tolist() == [1, 0, 3]


def test_operands_join_the_device_of_the_arrays(beside_host, host):
    x = np.arange(4.0, device=host)
    results = np.diff(x, prepend=[0]), np.linspace(x, 5, 3), np.insert(x, 1, 7), np.fmod(3, x)
    assert {each.device for each in results} == {host}


def test_methods_fuse_and_keep_a_selection_lazy():
    x = np.arange(100.0)
    lw.evaluate(x)
    launches = lw.counters()["launches"]
    mean = np.sqrt(x[x > 49]).mean()
    assert lw.counters()["launches"] == launches
    assert float(mean) == pytest.approx(numpy.sqrt(numpy.arange(50, 100)).mean())


def test_what_numpy_dropped_after_version_2_4_stays():
    assert np.cross([1, 2], [3, 4]) == -2 and np.cross([1, 2], [0, 0, 1]).tolist() == [2, -1, 0]
    assert np.linalg.eig(np.eye(2)).eigenvalues.dtype == float
    assert np.linalg.eigvals([[0, 1], [-1, 0]]).dtype == complex


def test_functions_and_types_pickle_by_name():
    for each in np.add, np.fmod, np.sum, np.cross, np.linalg.inv, np.float32:
        assert pickle.loads(pickle.dumps(each)) is each


def test_only_a_view_can_get_another_shape():
    x = np.zeros((2, 3)).T
    with pytest.raises(ValueError, match="view"):
        x.shape = 6
    assert x.shape == (3, 2)


def test_a_number_that_no_integer_holds_is_not_assigned():
    x = np.zeros(2, np.int8)
    for number, error in (np.nan, ValueError), (np.inf, OverflowError), (300.0, OverflowError):
        with pytest.raises(error):
            x[0] = number
    with pytest.raises(TypeError, match="real"):
        x[:] = np.ones(2, complex)
    assert x.tolist() == [0, 0]


def test_files_are_numpys(tmp_path):
    x = np.arange(6.0).reshape(2, 3)
    np.save(tmp_path / "one", x)
    np.savez(tmp_path / "two", x, named=[1, 2])
    np.savez_compressed(tmp_path / "three.npz", x)
    np.savetxt(tmp_path / "text", x, delimiter=",")
    x.tofile(tmp_path / "raw")

    for module in np, numpy:
        assert module.load(tmp_path / "one.npy").tolist() == x.tolist()
        assert module.load(tmp_path / "two.npz")["named"].tolist() == [1, 2]
        assert module.load(tmp_path / "three.npz")["arr_0"].tolist() == x.tolist()
        assert module.loadtxt(tmp_path / "text", delimiter=",").tolist() == x.tolist()
        assert module.fromfile(tmp_path / "raw").tolist() == list(range(6))


def test_the_options_for_printing_take_effect(run_python):
    x = np.array([1 / 3, 2])
    with np.printoptions(precision=2), np.errstate(all="ignore"):
        assert str(x) == "[0.33 2.  ]"
    assert str(x) == "[0.33333333,        2.0]"

    source = (
        "import lanewise.numpy as np; np.seterr(all='ignore'); np.set_printoptions(precision=1)"
    )
    assert run_python(source + "; print(np.ones(2) / 3)") == "[0.3 0.3]\n"


def test_the_main_namespace_does_not_import_numpy(run_python):
    assert run_python("import sys; lw.sum(lw.ones(2)); print('numpy' in sys.modules)") == "False\n"


def test_a_value_stays_one_in_a_copy_or_a_pickle():
    total = np.ones(2).sum()
    for each in copy.copy(total), copy.deepcopy(total), pickle.loads(pickle.dumps(total)):
        assert np.isscalar(each) and each == 2


def test_a_recording_refuses_a_write_to_a_row_that_a_value_chose():
    @lw.record
    def row_of(m, v, writes):
        row = m[v.argmax()]
        if writes:
            row += 1
        return row

    m = np.arange(4).reshape(2, 2)
    assert [row_of(m, np.array(v), False).tolist() for v in ([0, 1], [1, 0])] == [[2, 3], [0, 1]]
    with pytest.raises(ValueError, match="read-only"):
        row_of(m, np.array([0, 1]), True)


@pytest.mark.parametrize("side", [2, 20])
def test_a_bad_matrix_raises_at_the_call(side):
    matrices = np.stack([np.eye(side), np.zeros((side, side))])
    for call in np.linalg.cholesky, np.linalg.inv, lambda a: np.linalg.solve(a, np.ones(side)):
        with pytest.raises(np.linalg.LinAlgError):
            call(matrices)


def test_the_assertions_compare_elements():
    x = np.arange(6)
    np.testing.assert_equal({"x": x, "sum": x.sum()}, {"x": x, "sum": 15})
    with pytest.raises(AssertionError):
        np.testing.assert_almost_equal(x, x + 1)


def test_an_array_serves_as_indices_into_one_of_numpys():
    host, places = numpy.zeros(3), np.array([0, 2, 2])
    numpy.add.at(host, places, 1)
    numpy.putmask(host, places == 0, 7)
    assert host.tolist() == [7, 0, 2] and not numpy.may_share_memory(host, places)


def test_a_single_draw_is_a_number_of_python():
    rng = np.random.default_rng(1)
    assert (np.ones(2, "f4") * rng.normal() * np.random.rand()).dtype == "f4"
    assert type(np.random.randint(5)) is type(rng.poisson(3)) is int
    assert set(np.random.choice(["H", "T"], 99)) == {"H", "T"} and rng.choice(["H"]) == "H"


def test_other_sequences_and_lists_of_fields_are_taken():
    assert np.mean(collections.deque([1, 2, 6])) == 3
    assert np.zeros(2, [("x", "f8"), ("n", "i4")])["n"].tolist() == [0, 0]
