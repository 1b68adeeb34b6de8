"""einsum: NumPy's results, the order of its products, and what fuses."""

import random

import numpy as np
import pytest
from against_numpy import assert_same, check, check_refusal
from costs import cost_of

import lanewise as lw

RANDOM = np.random.default_rng(1)
ARRAYS = {
    "s": np.array(3, "i4"),
    "v": np.array([2, -1, 5], "i4"),
    "m": RANDOM.normal(size=(2, 3)).astype("f4"),
    "q": RANDOM.normal(size=(3, 3)).astype("f4"),
    "t": RANDOM.integers(-9, 9, (2, 3, 3), "i1"),
    "z": (RANDOM.normal(size=(3, 2)) + 1j * RANDOM.normal(size=(3, 2))).astype("c8"),
    "big": RANDOM.normal(size=(4, 30, 5, 20)).astype("f4"),
}


@pytest.mark.parametrize(
    "call",
    [
        *("'ii', q", "'ii->i', q", "'ji', m", "'ij->', m", "'ij->j', m", "'', s", "',i', s, v"),
        *("'i,i', v, v", "'i,j', v, v", "'ij,jk', m, q", "' ij , jk -> ki ', m, q", "'bA', m"),
        *("'...ii->...i', t", "'i...j', t", "'...j,j', t, v", "'...,...', t, v", "'i...->...', t"),
        *("'...ij,...jk', t, q[None]", "'ij,ij->i', m, m[:, :1]", "'ij,jk', m[:, :1], q"),
        *("'bij,bjk,bkl->bli', t, t, t", "'ij,jk', m, z", "'ij,jk', t[0] > 0, t[1] > 4"),
        *("'ij,jk', m[:0], q", "'ij,jk', m[:, :0], q[:0]", "'ij->i', m[:, :0]", "'ii', q[:0, :0]"),
        *("'i,j->i', v * inf, v[:0]", "'ij,jk', m.T[::-1], m[:, ::-1]"),
        *("'ij,jk', t[0], t[1], dtype=int32", "'ij,jk', m, q, optimize='greedy'"),
        *(
            "'aibj,akbj->kai', big, big",
            "'aibj,cidj->dcba', big, big",
            "'aibj,j', big, big[0, 0, 0]",
        ),
    ],
)
def test_it_gives_what_numpy_does(call):
    check(f"einsum({call})", ARRAYS)


def random_equation(dice, count):
    extents = {letter: dice.choice([1, 2, 2, 3]) for letter in "abcdeFG"}
    terms = ["".join(dice.choices(list(extents), k=dice.randint(0, 3))) for _ in range(count)]
    used = sorted(set("".join(terms)))
    result = "->" + "".join(dice.sample(used, dice.randint(0, len(used))))

    shapes = []
    for term in terms:
        own = {letter: extents[letter] if dice.random() < 0.9 else 1 for letter in term}
        shapes.append([own[letter] for letter in term])
    return ",".join(terms) + dice.choice([result, ""]), shapes


@pytest.mark.parametrize("count", [1, 2, 3, 5, 12])
def test_random_equations_give_what_numpy_does(count, host):
    dice = random.Random(count)
    for _ in range(30):
        subscripts, shapes = random_equation(dice, count)
        operands = [RANDOM.integers(-3, 4, shape[::-1]) for shape in shapes]
        got = lw.einsum(
            subscripts,
            *(
                lw.permute_dims(lw.asarray(each, device=host), tuple(reversed(range(each.ndim))))
                for each in operands
            ),
        )
        assert_same(got, np.asarray(np.einsum(subscripts, *(each.T for each in operands))))


def test_one_operand_that_is_not_summed_gives_a_view():
    x = lw.zeros((2, 2), dtype=lw.int8)
    lw.einsum("ii->i", x)[...] = 7
    assert x.tolist() == [[7, 0], [0, 7]]


def test_short_floats_are_rounded_once():
    large, small = lw.full(4, 300, dtype=lw.float16), lw.full(4, 2**-10, dtype=lw.float16)
    assert float(lw.einsum("i,i,j->", large, large, small)) == np.float16(360000 / 256)


@pytest.mark.parametrize("length", [3, 11])
def test_a_chain_never_makes_its_large_products(length):
    tall, wide = lw.ones((2000, 2), dtype=lw.float32), lw.ones((2, 2000), dtype=lw.float32) / 4000
    chain = [wide if i % 2 else tall for i in range(length)]
    subscripts = ",".join(chr(97 + i) + chr(98 + i) for i in range(length))

    assert cost_of(lw.einsum, subscripts, *chain).allocated < 2000 * 2000
    np.testing.assert_allclose(np.asarray(lw.einsum(subscripts, *chain)), 1, rtol=1e-3)


def test_it_fuses_with_the_work_around_it():
    x = lw.asarray(RANDOM.normal(size=(300, 40)).astype("f4"))
    cost = cost_of(lambda: lw.sqrt(lw.einsum("ij,ij->i", x + 1, x + 1)))
    assert (cost.launches, cost.allocated < x.nbytes / 4) == (1, True)


def test_a_formula_without_subscripts_is_told_so():
    with pytest.raises(SyntaxError, match="subscripts is missing"):
        lw.formula("einsum()")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("'ij,jk', m", "for 2 operands, not for 1"),
        ("'i', m", r"operand 0 has shape \(2, 3\), but 1 subscripts"),
        ("'ijk...', m", "but 3 subscripts"),
        ("'ij,ij', m, q", '"i" has extent 3 in operand 1, against 2'),
        ("'...,...', m, q", '"..." has extent 3'),
        ("'ii', q[:1]", '"i" has extent 3 in operand 0, against 1'),
        ("'i1', m", 'go wrong at "1"'),
        ("'...i...', m", "at most one"),
        ("'ij-i', m", 'go wrong at "-i"'),
        ("'ij->k', m", '"k", which no operand has'),
        ("'ij->ii', m", '"i" twice'),
        ("'ij->i,j', m", "one result"),
        ("'...j->j', m", "result needs"),
        ("'ij', m, dtype=int32", "takes int32, not float32"),
        (f"'{',' * 64}'" + ", s" * 65, "at most 64"),
    ],
)
def test_a_wrong_call_is_refused(call, message):
    check_refusal(f"einsum({call})", ARRAYS, message)
