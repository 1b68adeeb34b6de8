"""Functions under `record`, which run once and are then replayed."""

import collections
import dataclasses
import functools
import logging
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lanewise as lw


def counted(function):
    """The recorded function, whose `runs` says how often its body has run."""

    def body(*positional, **keywords):
        recorded.runs += 1
        return function(*positional, **keywords)

    recorded = lw.record(body)
    recorded.runs = 0
    return recorded


def array(*elements):
    return lw.asarray(elements, dtype="float32")


def test_a_replay_works_on_its_own_arguments():
    f = counted(lambda x, y: x * y + 1)
    results = [f(array(i, 2), array(3, i)) for i in range(4)]
    assert [each.tolist() for each in results] == [[3 * i + 1, 2 * i + 1] for i in range(4)]
    assert f.runs == 1


def test_a_replay_has_the_bits_of_a_plain_call():
    def step(u):
        u[1:-1] += 0.1 * (u[:-2] - 2 * u[1:-1] + u[2:])
        u[u > 0.9] = u[u > 0.9] ** 1.5
        return lw.sum(u * u), lw.mean(u[u > 0.5])

    start = np.random.default_rng(1).random(5000, "f4")
    plain, replayed, f = lw.asarray(start), lw.asarray(start), lw.record(step)
    for _ in range(4):
        assert list(map(bytes, f(replayed))) == list(map(bytes, step(plain)))
        assert bytes(plain) == bytes(replayed)


def test_writes_to_arguments_take_effect_once_for_each_call():
    f = counted(lambda x: x.__iadd__(1))
    a, b = array(0, 0), array(10, 10)
    assert f(a) is a and f(b) is b and f(a) is a
    assert (a.tolist(), b.tolist(), f.runs) == ([2, 2], [11, 11], 1)


def test_other_shapes_dtypes_and_aliasing_are_recorded_anew():
    def shift(x, y):
        x += 1
        return x + y

    f = counted(shift)
    for _ in range(2):
        same = array(1, 1)
        assert f(same, same).tolist() == [4, 4]
        assert f(array(1, 1), array(1, 1)).tolist() == [3, 3]
        assert f(array(1), array(1)).tolist() == [3]
        assert f(lw.asarray([1]), lw.asarray([1])).dtype == lw.int64
    assert f.runs == 4


def test_plain_values_count_with_their_types_and_signs():
    f, x = counted(lambda x, factor: x * factor), lw.asarray([1], dtype="int8")
    factors = [1, True, 2, np.int16(1), np.float32(0), np.float32(-0.0), lw.scalar(1, "int32")]
    for factor in factors * 2:
        result, expected = f(x, factor), x * factor
        assert (result.dtype, bytes(result)) == (expected.dtype, bytes(expected))
    assert f.runs == len(factors)

    g = counted(lambda x, factor: lw.signbit(x * factor))
    assert [g(array(1), each).item() for each in (0.0, -0.0)] == [False, True]
    assert [g(array(1), float("nan")).shape for _ in range(3)] == [(1,)] * 3 and g.runs == 3


def test_a_0_d_array_may_change_freely():
    f, times = counted(lambda x, t: x * t), array(1, 2, 3)
    assert [f(array(2), lw.copy(t)).item() for t in times] == [2, 4, 6] and f.runs == 1


def test_arguments_and_results_may_be_nested():
    pair = collections.namedtuple("pair", "low high")

    def body(state, *, scale):
        total = state["u"] + state["rest"][0][1] * scale
        return {"both": pair(total, total), "more": [state["u"], total[0], "text", None]}

    f = counted(body)
    for i in range(3):
        u = array(i)
        result = f({"u": u, "rest": [(0, array(5))]}, scale=array(2))
        assert result["both"].low is result["both"].high and result["both"].low.item() == i + 10
        assert result["more"][0] is u and result["more"][2:] == ["text", None]

        element = before = result["more"][1]
        element += 1
        assert (before.item(), element.item()) == (i + 10, i + 11)
    assert f.runs == 1


def test_other_arrays_are_read_and_written_as_they_are_at_the_replay():
    weights, total = array(1, 1), array(0, 0)
    f = counted(lambda x: total.__iadd__(x * weights) is None)
    f(array(1, 2))
    weights[...] = 10
    f(array(1, 2))
    assert (total.tolist(), f.runs) == ([11, 22], 1)


@dataclasses.dataclass
class Body:
    position: lw.Array
    step: float

    @lw.record
    def move(self, velocity):
        self.position += velocity * self.step
        return self

    @lw.record
    def move_by_binding(self, velocity):
        self.position = self.position + velocity


def test_a_method_follows_its_object_and_the_attributes():
    first, second = Body(array(0), 1.0), Body(array(100), 1.0)
    for each in first, second, first:
        assert each.move(array(1)) is each
    first.step, second.position = 0.5, array(7)
    assert [each.move(array(1)).position.item() for each in (first, second)] == [2.5, 8]


@dataclasses.dataclass(slots=True)
class Layer:
    weight: lw.Array
    owner: object


class Model:
    def __init__(self):
        self.layers, self.log = [Layer(array(1), self)], logging.getLogger("model")

    def __call__(self, x):
        self.log.debug("a step")
        return x * self.layers[0].weight

    def train_by_binding(self):
        self.layers[0].weight = self.layers[0].weight + 1


@pytest.mark.parametrize(
    "recorded",
    [
        lw.record,
        lambda model: lw.record(model.__call__),
        lambda model: functools.partial(lw.record(Model.__call__), model),
        lambda model: functools.partial(lw.record(lambda f, x: f(x)), model.__call__),
    ],
)
def test_attributes_are_followed_through_objects_slots_and_bound_methods(recorded):
    model = Model()
    f = recorded(model)
    for weight in 1, 2, 3:
        model.layers[0].weight = array(weight)
        assert f(array(10)).item() == 10 * weight

    with pytest.raises(RuntimeError, match="changed an entry or an attribute"):
        lw.record(model.train_by_binding)()


def test_a_global_stays_the_global_in_any_container():
    start, state = array(1), collections.namedtuple("state", "u")
    f = lw.record(lambda given: given[0] - start)
    for wrap in state, lambda x: collections.OrderedDict({0: x}):
        assert [f(wrap(x)).item() for x in (start, array(5))] == [0, 4]


def test_a_use_of_a_selection_that_needs_its_length_says_so():
    with pytest.raises(ValueError, match=r"x\[mask\] needs its length.*where"):
        lw.record(lambda x: lw.max(x[x > 0]))(array(1))


def test_the_cache_keeps_no_argument_alive():
    body = Body(array(0), 1.0)
    body.move(array(1))
    watched = [weakref.ref(body), weakref.ref(body.position)]
    del body
    assert [each() for each in watched] == [None, None]


def test_the_cache_keeps_the_recordings_that_were_used_last():
    f, x = counted(lambda x, n: x + n), array(0)
    for n in range(1, 50):
        assert (f(x, 0).item(), f(x, n).item()) == (0, n)
    assert f.runs == 50
    assert f(x, 1).item() == 1 and f.runs == 51


def test_a_recorded_function_may_call_another():
    inner = lw.record(lambda x: x * 2)
    outer = counted(lambda x: inner(inner(x)) + 1)
    assert [(inner(array(i)).item(), outer(array(i)).item()) for i in (1, 2)] == [(2, 5), (4, 9)]
    assert outer.runs == 1


def test_a_function_may_have_no_array_among_its_arguments():
    total = lw.zeros(2, dtype="int32", device=lw.Stream().device)
    f = counted(lambda: total.__iadd__(1) is None)
    assert [f() for _ in range(3)] == [False] * 3 and (total.tolist(), f.runs) == ([3, 3], 1)


def test_two_masks_that_happen_to_be_equal_are_not_recorded_as_one():
    def move(x, to, source):
        x[to] = x[source]

    x = array(1, 2, 3)
    with pytest.raises(ValueError, match="cannot be recorded"):
        lw.record(move)(x, x > 2, x > 2)


def test_a_replay_reads_foreign_memory_at_its_call(host):
    theirs, f = np.ones(2, "f4"), counted(lambda x: x * 2)
    x, results = lw.from_dlpack(theirs), []
    for i in range(3):
        theirs[:] = i
        results.append(f(x))
    assert [each.tolist() for each in results] == [[0, 0], [2, 2], [4, 4]] and f.runs == 1


def test_threads_share_a_recorded_function():
    f = lw.record(lambda x: x * x)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda i: f(array(i)).item(), range(64))) == [i * i for i in range(64)]


@pytest.mark.parametrize("read", [float, bool, lambda x: len(x[x > 0]), lambda x: x[x > 0]])
def test_reading_a_value_is_an_error_after_which_all_works(read):
    x = array(1)
    with pytest.raises(ValueError, match="cannot be recorded"):
        lw.record(lambda x: read(x[0] if read in (float, bool) else x))(x)
    assert (x + 1).item() == 2 and lw.record(lambda x: x * 3)(x).item() == 3


def test_what_a_replay_could_not_repeat_is_refused():
    with pytest.raises(RuntimeError, match="changed an entry or an attribute"):
        Body(array(0), 1.0).move_by_binding(array(1))
    with pytest.raises(RuntimeError, match="changed an entry or an attribute"):
        lw.record(lambda log, x: log.append(x + 1))([], array(1))
    with pytest.raises(TypeError, match="cannot take the type ndarray"):
        lw.record(lambda x: x)(np.ones(3))
    with pytest.raises(TypeError, match="cannot return the type Body"):
        lw.record(lambda x: Body(x + 1, 1.0))(array(1))
    with pytest.raises(TypeError, match="takes a function"):
        lw.record(3)


def test_a_global_that_was_the_first_argument_stays_the_global():
    start = array(1, 2)
    moved = counted(lambda x: x - start[:])

    assert moved(start).tolist() == [0, 0]
    assert moved(array(5, 5)).tolist() == [4, 3]
    assert moved(array(7, 7)).tolist() == [6, 5]
    assert moved(start).tolist() == [0, 0]
    assert moved.runs == 2


def test_an_argument_that_is_returned_is_the_same_object():
    x = array(1, 2)
    same = lw.record(lambda pair: pair[0])
    assert same([x]) is x
    assert same([x]) is x


@pytest.mark.parametrize("steps", [1, 20])
def test_a_bad_index_in_a_replay_names_the_recorded_call(steps):
    @lw.record
    def f(x, indices):
        for _ in range(steps):
            x += 1
        return lw.take(x, indices) + 1

    assert f(array(0), lw.asarray([0])).item() == steps + 1
    for _ in range(3):
        with pytest.raises(IndexError, match="out of range in take"):
            f(array(0), lw.asarray([1])).item()
