"""Files that NumPy writes and reads, file objects, and files that lie."""

import gzip
import io
import os
import pickle
import signal
import struct
import threading
import zipfile

import numpy as np
import pytest

import lanewise as lw

ARRAYS = {
    "x": np.arange(6, dtype="f4").reshape(2, 3).T,
    "Größe / m": np.array(7, ">i2"),
    "empty": np.zeros((0, 3), bool),
}


def assert_same(got, expected):
    assert list(got) == list(expected)
    for name, array in expected.items():
        np.testing.assert_array_equal(np.asarray(got[name]), array)


def header(shape, descr="|u1"):
    out = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        out, {"descr": descr, "fortran_order": False, "shape": shape}
    )
    return out.getvalue()


def archive_of(member, method=zipfile.ZIP_DEFLATED, claimed=None):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        with archive.open("x.npy", "w", force_zip64=True) as file:
            file.write(member)
        if claimed:
            archive.getinfo("x.npy").file_size = claimed
    return io.BytesIO(out.getvalue())


@pytest.mark.parametrize("name", ["savez", "savez_compressed"])
def test_archives_pass_to_and_from_numpy(tmp_path, name):
    getattr(np, name)(tmp_path / "theirs", **ARRAYS)
    with lw.load(tmp_path / "theirs.npz") as loaded:
        assert_same(loaded, ARRAYS)
        getattr(lw, name)(tmp_path / "ours", [1, 2], **loaded)

    with np.load(tmp_path / "ours.npz") as back:
        assert_same(back, {"arr_0": [1, 2], **ARRAYS})
        assert back.zip.testzip() is None
        assert (back.zip.getinfo("x.npy").compress_type != 0) == (name == "savez_compressed")


def test_an_archive_is_a_lazy_mapping_in_which_a_member_spoils_only_itself(tmp_path):
    np.savez(tmp_path / "a.npz", words=["a"], objects={1: 2}, x=[1, 2])
    with zipfile.ZipFile(tmp_path / "a.npz", "a") as archive:
        archive.mkdir("folder")
        archive.writestr("notes.txt", "hello")

    with lw.load(tmp_path / "a.npz") as data:
        assert data.files == ["words", "objects", "x", "notes.txt"]
        assert "words" in data and "y" not in data and data.get("y") is None
        with pytest.raises(TypeError, match='array "words": .* strings'):
            data["words"]
        with pytest.raises(TypeError, match="Python objects"):
            data["objects"]
        with pytest.raises(ValueError, match="not a .npy file"):
            data["notes.txt"]
        x = data["x.npy"]

    assert x.tolist() == [1, 2]
    with pytest.raises(ValueError, match="closed"):
        data["x"]


@pytest.mark.parametrize("opener", [open, gzip.open])
@pytest.mark.parametrize("mode", ["wb", "ab"])
def test_an_archive_passes_through_an_open_file(tmp_path, opener, mode):
    with opener(tmp_path / "a", mode) as file:
        lw.savez(file, **ARRAYS)
    for load in np.load, lw.load:
        with opener(tmp_path / "a", "rb") as file:
            assert_same(load(file), ARRAYS)


def test_an_archive_may_follow_other_bytes():
    alone, after = io.BytesIO(), io.BytesIO(b"title")
    after.seek(5)
    for file in alone, after:
        lw.savez(file, **ARRAYS)

    for file in after, io.BytesIO(b"title" + alone.getvalue()):
        file.seek(5)
        assert_same(lw.load(file), ARRAYS)


def test_sizes_and_offsets_may_have_64_bits(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 0)
    file = io.BytesIO()
    np.savez_compressed(file, **ARRAYS)
    assert_same(lw.load(io.BytesIO(file.getvalue())), ARRAYS)


def test_arrays_follow_one_another_in_a_file_object():
    file = io.BytesIO()
    long = np.arange(3_000_001, dtype="i4")
    lw.save(file, lw.asarray(long))
    np.save(file, ARRAYS["x"])
    lw.save(file, lw.asarray([True]))

    file.seek(0)
    assert_same({"a": lw.load(file), "b": lw.load(file)}, {"a": long, "b": ARRAYS["x"]})
    assert np.load(file).tolist() == [True]


def test_what_a_file_object_raises_is_passed_on():
    class Broken(io.BytesIO):
        def read(self, _):
            raise ZeroDivisionError

        write = read

    for call in lw.load, lambda file: lw.save(file, [1]), lambda file: lw.savez(file, [1]):
        with pytest.raises(ZeroDivisionError):
            call(Broken())
        with pytest.raises(TypeError, match="open for text"):
            call(io.StringIO())


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (lambda: io.BytesIO(header((2**40,)) + b"abc"), "needs 1099511627776 bytes .* has 3"),
        (lambda: archive_of(header((2**40,)) + b"abc"), "needs 1099511627776 bytes .* has 3"),
        (lambda: archive_of(header((2**40,)), claimed=2**40 + 128), "more than it can hold"),
        (lambda: archive_of(header((2**40,)), 0, claimed=2**40 + 128), "more than it can hold"),
        (
            lambda: archive_of(header((2**32,)) + os.urandom(2**22), claimed=2**32 + 128),
            "needs 4294967296 bytes .* has 4194304",
        ),
        (lambda: archive_of(header((1,)) + bytes(2**24)), "goes on after the 1 bytes"),
        (lambda: archive_of(b"\x93NUMPY\2\0" + struct.pack("<I", 2**31)), "header claims"),
        (lambda: archive_of(header((1,)) + bytes(2**24), claimed=129), "damaged"),
        (lambda: io.BytesIO(archive_of(header((0,))).getvalue()[:-9]), "may be truncated"),
        (lambda: io.BytesIO(gzip.compress(header((0,)))), "gzip"),
        (lambda: io.BytesIO(pickle.dumps(np.zeros(1))), "pickle"),
        (lambda: io.BytesIO(b"version https://git-lfs.github.com/spec/v1\n"), "Git LFS"),
        (lambda: io.BytesIO(b"<!DOCTYPE html>"), "web page"),
    ],
)
def test_a_false_file_is_refused_with_its_cause_and_little_memory(file, cause):
    before = lw.counters()["allocated_bytes"]
    with pytest.raises(ValueError, match=cause):
        lw.load(file())["x"]
    assert lw.counters()["allocated_bytes"] - before < 2**24


def test_a_member_that_cannot_fit_is_refused_before_it_is_unpacked(run_python):
    run_python("""
        import io, pytest
        lw.savez_compressed(file := io.BytesIO(), x=lw.broadcast_to(lw.scalar(0, lw.int8), 2**27))
        lw.Device().set_memory_limit(2**26)
        with pytest.raises(MemoryError, match="claims 134217728 bytes"):
            lw.load(io.BytesIO(file.getvalue()))["x"]
        assert lw.counters()["allocated_bytes"] < 2**24
    """)


def test_bfloat16_passes_as_ml_dtypes_saves_it():
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    theirs, ours = io.BytesIO(), io.BytesIO()
    np.save(theirs, np.array([1.5, -2], bfloat16))
    with pytest.raises(TypeError, match="ml_dtypes.*bfloat16.*raw_dtype"):
        lw.load(io.BytesIO(theirs.getvalue()))

    x = lw.load(io.BytesIO(theirs.getvalue()), raw_dtype=lw.bfloat16)
    lw.save(ours, x)
    assert (x.dtype, x.tolist()) == (lw.bfloat16, [1.5, -2])
    assert ours.getvalue() == theirs.getvalue()


@pytest.mark.filterwarnings("ignore:Stored array in format 3.0")
@pytest.mark.parametrize(
    "names",
    [
        ["long", "class", "unit price", "Größe", "2020", 'it\'s "so"\\\t\xa0'],
        ["価格", "😀\u2028"],
        [f"column {i}" for i in range(129)],
    ],
)
def test_a_table_keeps_its_columns(names):
    table = np.arange(3 * len(names), dtype="i8").view([(name, "i8") for name in names])
    theirs, ours = io.BytesIO(), io.BytesIO()
    np.save(theirs, table)
    x = lw.load(io.BytesIO(theirs.getvalue()))

    assert x.dtype == lw.asarray(table).dtype == pickle.loads(pickle.dumps(x)).dtype
    assert [x[name].tolist() for name in names] == [table[name].tolist() for name in names]
    assert "(0, 1" in repr(x)

    lw.save(ours, x[::-1])
    np.testing.assert_array_equal(np.load(io.BytesIO(ours.getvalue())), table[::-1], strict=True)


@pytest.mark.parametrize("is_connected", [False, True])
@pytest.mark.parametrize("call", [lw.load, lambda path: lw.save(path, np.zeros(2**20, "u1"))])
def test_ctrl_c_ends_the_wait_for_a_pipe(tmp_path, call, is_connected):
    os.mkfifo(tmp_path / "pipe")
    other_end = os.open(tmp_path / "pipe" if is_connected else os.devnull, os.O_RDWR)

    with pytest.raises(KeyboardInterrupt):
        # The timer's own thread gets the signal, so it ends no system call of this one.
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        call(tmp_path / "pipe")
    os.close(other_end)


@pytest.mark.parametrize("reader_delay", [0, 0.3])
def test_either_end_of_a_pipe_may_come_first(tmp_path, reader_delay):
    os.mkfifo(tmp_path / "pipe")
    x = lw.asarray([1, 2])
    threading.Timer(0.15, lw.save, (tmp_path / "pipe", x)).start()
    threading.Event().wait(reader_delay)
    assert lw.load(tmp_path / "pipe").tolist() == [1, 2]


@pytest.mark.parametrize("save", [lw.savez, lw.savez_compressed])
def test_allow_pickle_names_no_array(tmp_path, save):
    save(tmp_path / "a.npz", a=[1], allow_pickle=False)
    assert lw.load(tmp_path / "a.npz").files == ["a"]
