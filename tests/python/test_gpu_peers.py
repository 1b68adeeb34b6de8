"""Exchange with PyTorch, CuPy and JAX on CUDA.

Each test of ordering has a slow write queued, and checks that it is still running after the
exchange: had the exchange waited, or the write ended, any order would pass.
"""

import os
import runpy
from pathlib import Path

import numpy as np
import pytest

import lanewise as lw

pytestmark = pytest.mark.skipif(
    not os.environ.get("LANEWISE_BACKEND", "").startswith("cuda"), reason="it takes a CUDA device"
)

CYCLES = 400_000_000
SLOW_FILL = f"""
extern "C" __global__ void slow_fill(int *x, int value) {{
    for (long long start = clock64(); clock64() - start < {CYCLES};) {{}}
    x[threadIdx.x] = value;
}}"""
COUNT = 64
FIVES = [5] * COUNT


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


@pytest.fixture
def jax():
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    return pytest.importorskip("jax")


class OnlyInterface:
    """Hides an array's DLPack."""

    def __init__(self, array):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__


def address(array):
    return array.__cuda_array_interface__["data"][0]


@pytest.fixture
def slow_fives():
    """Gives an array on a stream of its own that is being filled, and the event at the end."""
    kernel = lw.Program(SLOW_FILL, native=True).kernel("slow_fill", "int32_t *x, int32_t value")

    def start():
        stream = lw.Stream()
        x = lw.zeros(COUNT, dtype=lw.int32, device=stream.device)
        kernel(x, 5, groups=1, group_size=COUNT)
        return x, stream.record()

    return start


def warm_copy(device):
    lw.copy(lw.asarray(FIVES, dtype=lw.int32, device=device)).tolist()


# Pointers


@pytest.mark.parametrize(
    "name", ["bool", "uint8", "int64", "float16", "bfloat16", "float32", "complex128"]
)
def test_torch_shares_its_pointer_both_ways(torch, name):
    tensor = torch.arange(24, device="cuda").reshape(4, 6).to(getattr(torch, name))[1:, ::2].T
    x = lw.asarray(tensor)
    back = torch.from_dlpack(x)

    assert x.dtype is lw.dtype(name) and x.tolist() == tensor.tolist()
    assert (back.data_ptr(), back.stride()) == (tensor.data_ptr(), tensor.stride())


def test_cupy_shares_its_pointer_both_ways_with_negative_strides(cupy):
    array = cupy.arange(12, dtype="i4").reshape(3, 4)[1:, ::-2]
    for x in lw.from_dlpack(array), lw.asarray(OnlyInterface(array)):
        assert x.tolist() == [[7, 5], [11, 9]] and x.strides == (16, -8)
        for back in cupy.from_dlpack(x), cupy.asarray(x):
            assert (back.data.ptr, back.strides) == (array.data.ptr, array.strides)


def test_jax_shares_its_pointer_both_ways(jax):
    array = jax.numpy.arange(1024, dtype="float32")
    x = lw.asarray(array)
    assert address(x) == array.unsafe_buffer_pointer()

    y = x * 2
    back = jax.numpy.from_dlpack(y)
    assert back.unsafe_buffer_pointer() == address(y)
    assert np.array_equal(back, 2 * np.arange(1024))


def test_torch_reads_the_cuda_array_interface(torch):
    x = lw.arange(6)
    tensor = torch.as_tensor(OnlyInterface(x), device="cuda")
    assert tensor.data_ptr() == address(x) and tensor.tolist() == x.tolist()


def test_an_import_keeps_its_tensor_and_then_gives_it_back(torch):
    before = torch.cuda.memory_allocated()
    x = lw.asarray(torch.ones(1 << 20, device="cuda"))
    assert torch.cuda.memory_allocated() > before
    del x
    assert torch.cuda.memory_allocated() == before


# Ordering of exports


@pytest.mark.parametrize("own_stream", [True, False])
def test_torch_follows_an_export(torch, slow_fives, own_stream):
    with torch.cuda.stream(torch.cuda.Stream() if own_stream else None):
        torch.zeros(COUNT, dtype=torch.int32, device="cuda").clone().tolist()
        x, filled = slow_fives()
        copied = torch.from_dlpack(x).clone()
        assert not filled.query()
        assert copied.tolist() == FIVES


@pytest.mark.parametrize("kind", ["own", "legacy", "per thread"])
def test_cupy_follows_an_export(cupy, slow_fives, kind):
    Stream = cupy.cuda.Stream
    with {"own": Stream(non_blocking=True), "legacy": Stream.null, "per thread": Stream.ptds}[kind]:
        cupy.zeros(COUNT, "i4").copy().tolist()
        x, filled = slow_fives()
        copied = cupy.from_dlpack(x).copy()
        assert not filled.query()
        assert copied.tolist() == FIVES


def test_cupy_follows_the_stream_of_the_cuda_array_interface(cupy, slow_fives):
    with cupy.cuda.Stream(non_blocking=True):
        x, filled = slow_fives()
        hidden = OnlyInterface(x)
        assert not filled.query()
        assert cupy.asarray(hidden).copy().tolist() == FIVES


def test_jax_follows_an_export(jax, slow_fives):
    add_one = jax.jit(lambda array: array + 1)
    add_one(jax.numpy.from_dlpack(lw.zeros(COUNT, dtype=lw.int32))).block_until_ready()

    x, filled = slow_fives()
    assert not filled.query()
    assert add_one(jax.numpy.from_dlpack(x)).tolist() == [6] * COUNT


def test_an_export_that_asks_for_no_order_gets_none(cupy, slow_fives):
    def read_unordered():
        x, filled = slow_fives()

        class Unordered:
            __dlpack_device__ = x.__dlpack_device__

            def __dlpack__(self, **options):
                return x.__dlpack__(**{**options, "stream": -1})

        seen = cupy.from_dlpack(Unordered()).copy().tolist()
        filled.synchronize()
        return seen

    # On a busy GPU the fill may happen to end first. An ordered export would always wait for it.
    with cupy.cuda.Stream(non_blocking=True):
        assert any(read_unordered() != FIVES for _ in range(20))


# Ordering of imports


def test_an_import_follows_torch(torch):
    device = lw.Stream().device
    warm_copy(device)
    with torch.cuda.stream(torch.cuda.Stream()):
        tensor = torch.full((COUNT,), 0, dtype=torch.int32, device="cuda").fill_(1)
        torch.cuda._sleep(CYCLES)
        tensor.fill_(5)
        x = lw.from_dlpack(tensor, device=device)
        copied = lw.copy(x)
        assert not torch.cuda.current_stream().query()
    assert copied.tolist() == FIVES


def test_an_import_follows_cupy(cupy):
    slow_fill = cupy.RawKernel(SLOW_FILL, "slow_fill")
    device = lw.Stream().device
    warm_copy(device)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        array = cupy.zeros(COUNT, "i4")
        slow_fill((1,), (COUNT,), (array, np.int32(5)))
        x = lw.from_dlpack(array, device=device)
        copied = lw.copy(x)
        assert not stream.done
        assert copied.tolist() == FIVES

        slow_fill((1,), (COUNT,), (array, np.int32(6)))
        assert not stream.done
        assert lw.asarray(OnlyInterface(array), device=device).tolist() == [6] * COUNT


def test_an_import_follows_jax(jax):
    @jax.jit
    def slow_products(ones):
        for _ in range(40):
            ones = ones @ ones / len(ones)
        return 5 * ones[0, :COUNT].astype("int32")

    ones = jax.numpy.ones((8192, 8192))
    slow_products(0 * ones).block_until_ready()
    array = slow_products(ones)
    assert not array.is_ready()
    assert lw.from_dlpack(array, device=lw.Stream().device).tolist() == FIVES


def test_work_on_torchs_own_stream_is_ordered_both_ways(torch):
    theirs = torch.cuda.Stream()
    with torch.cuda.stream(theirs):
        tensor = torch.zeros(COUNT, dtype=torch.int32, device="cuda")
        x = lw.asarray(tensor, device=lw.Stream.from_native(theirs.cuda_stream).device)
        for cycles in 0, CYCLES:  # The first round loads the kernels.
            torch.cuda._sleep(cycles)
            tensor.fill_(2)
            x += 1
            tensor += 2
        assert not theirs.query()
        assert x.tolist() == FIVES


# Later work on memory that has been exchanged


class BusyTorch:
    def __init__(self, own_stream):
        self.torch = pytest.importorskip("torch")
        self.stream = self.torch.cuda.Stream() if own_stream else self.torch.cuda.default_stream()
        self.context = self.torch.cuda.stream(self.stream)
        self.is_idle = self.stream.query
        self.from_dlpack = self.torch.from_dlpack

    def from_interface(self, x):
        return self.torch.as_tensor(OnlyInterface(x), device="cuda")

    def twos(self):
        return self.torch.full((COUNT,), 2, dtype=self.torch.int32, device="cuda")

    def occupy(self):
        self.torch.cuda._sleep(CYCLES)


class BusyCupy:
    def __init__(self, kind):
        self.cupy = pytest.importorskip("cupy")
        Stream = self.cupy.cuda.Stream
        streams = {"own": Stream(non_blocking=True), "legacy": Stream.null, "thread": Stream.ptds}
        self.context = streams[kind]
        self.from_dlpack = self.cupy.from_dlpack
        self.slow_fill = self.cupy.RawKernel(SLOW_FILL, "slow_fill")
        self.cells = self.cupy.zeros(COUNT, "i4")

    def is_idle(self):
        return self.context.done

    def from_interface(self, x):
        hidden = OnlyInterface(x)
        hidden.__cuda_array_interface__["stream"] = None  # Or CuPy waits, and is busy no more.
        return self.cupy.asarray(hidden)

    def twos(self):
        return self.cupy.full(COUNT, 2, "i4")

    def occupy(self):
        self.slow_fill((1,), (COUNT,), (self.cells, np.int32(0)))


PEERS = {
    "torch default": lambda: BusyTorch(own_stream=False),
    "torch own": lambda: BusyTorch(own_stream=True),
    "cupy legacy": lambda: BusyCupy("legacy"),
    "cupy own": lambda: BusyCupy("own"),
    "cupy per thread": lambda: BusyCupy("thread"),
}


@pytest.fixture(params=PEERS)
def peer(request):
    made = PEERS[request.param]()
    with made.context:
        yield made


@pytest.fixture(params=["from_dlpack", "from_interface"])
def lend(peer, request):
    return getattr(peer, request.param)


def twice(peer, steps):
    """The result of `steps` on a busy stream. A first round loads kernels, which would wait."""
    steps().tolist()
    peer.occupy()
    result = steps()
    assert not peer.is_idle()
    return result.tolist()


def ones():
    return lw.asarray([1] * COUNT, dtype=lw.int32)


def test_lent_memory_is_not_reused_while_its_consumer_reads_it(peer, lend):
    x = ones()

    def steps():
        y = lend(x * 2) + 0
        lw.evaluate(x * 3)
        return y

    assert twice(peer, steps) == [2] * COUNT


@pytest.mark.parametrize("export_lasts", [False, True])
def test_a_write_follows_the_consumers_read(peer, lend, export_lasts):
    source, exports = ones(), []

    def steps():
        x = source * 2
        exports.append(lend(x))
        y = exports[-1] + 0
        if not export_lasts:
            exports.clear()
        x += 1
        return y

    assert twice(peer, steps) == [2] * COUNT


def test_a_read_follows_the_consumers_write(peer, lend):
    source = ones()

    def steps():
        x = source * 2
        tensor = lend(x)
        tensor += 3
        del tensor
        y = x + 0
        lw.evaluate(y)
        return y

    assert twice(peer, steps) == FIVES


@pytest.mark.parametrize("hide", [lambda array: array, OnlyInterface], ids=["dlpack", "interface"])
def test_both_sides_take_turns_on_an_import(peer, hide):
    imports = []

    def steps():
        tensor = peer.twos()
        x = lw.asarray(hide(tensor))
        imports.append(x)  # Its release would wait.
        tensor *= 2
        x -= 3
        tensor *= 5
        return x

    assert twice(peer, steps) == FIVES


def test_the_consumers_stream_may_be_gone_when_its_memory_is_reused(cupy):
    x = ones()
    for _ in range(2):
        peer = BusyCupy("own")
        with peer.context:
            peer.occupy()
            y = cupy.from_dlpack(x * 2) + 0
        del peer
        lw.evaluate(x * 3)
        cupy.cuda.Device().synchronize()
        assert y.tolist() == [2] * COUNT


def test_lent_memory_is_not_reused_while_jax_reads_it(jax):
    @jax.jit
    def slowly_add(matrix, array):
        for _ in range(40):
            matrix = matrix @ matrix / len(matrix)
        return matrix[0, :COUNT].astype("int32") + array

    x, matrix = ones(), jax.numpy.ones((8192, 8192))
    for is_warm in False, True:
        y = slowly_add(matrix, jax.numpy.from_dlpack(x * 4))
        lw.evaluate(x * 3)
        assert not is_warm or not y.is_ready()
        assert y.tolist() == FIVES


def test_an_array_of_jax_is_read_only(jax):
    array = jax.numpy.arange(4)
    x = lw.from_dlpack(array)
    with pytest.raises(ValueError, match="read-only"):
        x += 1
    assert jax.numpy.from_dlpack(x).tolist() == array.tolist() == [0, 1, 2, 3]


# A whole program


@pytest.mark.parametrize("transposed", [False, True])
def test_kmeans_runs_on_a_torch_tensor(torch, transposed):
    example = Path(__file__).parents[2] / "docs/examples/kmeans.py"
    if not example.exists():
        pytest.skip("the manual is not beside the tests")
    cluster = runpy.run_path(str(example))["cluster"]

    torch.manual_seed(1)
    places = 4 * torch.randn(256, 64, device="cuda")
    points = (places[torch.arange(10**6) % 256] + torch.randn(10**6, 64, device="cuda")).half()
    if transposed:
        points = points.T.contiguous().T

    centres, labels = map(torch.from_dlpack, cluster(points, 256, rounds=8))
    again = torch.from_dlpack(cluster(points, 256, rounds=8)[0])
    assert torch.equal(centres, again)

    distances = torch.cdist(points.double(), centres.double())
    own = distances.gather(1, labels[:, None])[:, 0]
    assert torch.all(own <= distances.min(dim=1).values + 1e-4)
    assert own.square().mean() < 0.2 * points.float().var(dim=0).sum()
