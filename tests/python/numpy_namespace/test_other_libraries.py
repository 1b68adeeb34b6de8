"""einops, Matplotlib and pandas, given Lanewise's arrays."""

import numpy as np
import pytest

import lanewise as lw
import lanewise.numpy

ELEMENTS = np.random.default_rng(1).uniform(1, 2, size=(100, 3))


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


@pytest.mark.parametrize("module", ["einops", "einops.array_api"])
@pytest.mark.parametrize(
    "line",
    lines("""
        e.rearrange(x, "(a b) c -> c b a", a=4)
        e.rearrange([x, x], "n a c -> a (n c)")
        e.reduce(x, "(a b) c -> a c", "max", b=5)
        e.reduce(x, "a c -> c", "mean")
        e.repeat(x, "a c -> a (c n) m", n=2, m=3)
        e.pack([x, x[:, 0]], "a *")[0]
        e.unpack(x, [[2], []], "a *")[1]
    """),
)
def test_einops_gives_numpys_values_in_our_array(module, line):
    einops = pytest.importorskip(module)
    got, expected = (eval(line, {"e": einops, "x": x}) for x in (lw.asarray(ELEMENTS), ELEMENTS))
    assert isinstance(got, lw.Array)
    np.testing.assert_allclose(np.asarray(got), expected, strict=True)


@pytest.mark.parametrize(
    "line",
    lines("""
        axes.plot(x)
        axes.plot(x[:, 0], x[:, 1]), axes.axhline(x.mean()), axes.set_xlim(x.min(), x.max())
        axes.scatter(x[:, 0], x[:, 1], 9 * x[:, 0], x[:, 2])
        axes.bar(x[:5, 0], x[:5, 1], yerr=x[:5, 2])
        axes.errorbar(x[:5, 0], x[:5, 1], x[:5, 2])
        axes.fill_between(x[:, 0], x[:, 1], x[:, 2], where=x[:, 1] > 1.5)
        axes.barh(x[:5, 0], x[:5, 1])
        axes.hist(x)
        axes.hist(x[:, 0], bins=np.sort(x[:9, 1]), weights=x[:, 2])
        axes.hist2d(x[:, 0], x[:, 1])
        axes.boxplot(x)
        axes.boxplot([x[:, 0], x[:9, 1]])
        axes.violinplot(x)
        axes.imshow(x)
        axes.pcolormesh(x)
        axes.contourf(x)
        axes.quiver(x[:4], x[4:8])
        axes.figure.add_subplot(projection="3d").scatter(*x.T)
        axes.pie(x[0])
        axes.step(x[:9, 0], x[:9, 1]), axes.stem(x[0])
        axes.text(x[0, 0] / 4, x[0, 1] / 4, f"{x[0, 2]:.2f}")
    """),
)
def test_matplotlib_draws_the_same_picture(line):
    figures = pytest.importorskip("matplotlib.figure")
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    def picture(x):
        canvas = FigureCanvasAgg(figures.Figure((2, 2)))
        eval(line, {"np": np, "axes": canvas.figure.subplots(), "x": x})
        canvas.draw()
        return np.array(canvas.buffer_rgba())

    np.testing.assert_array_equal(picture(lw.asarray(ELEMENTS)), picture(ELEMENTS))


@pytest.mark.parametrize(
    "line",
    lines("""
        pd.Series(x[:, 0])
        pd.Series(x[:, 0], index=x[:, 1])
        pd.DataFrame(x, columns=list("abc"))
        pd.DataFrame({"a": x[:, 0], "b": x[:, 1] > 1.5})
        table.assign(d=x[:, 0])
        table.assign(d=x.sum().item())
        table[table["a"] > x[:, 1]]
        table.iloc[x[:, 0].argsort()]
        table["a"] + x[:, 1]
        table - x.mean()
        table["a"] / x.std()
        x[:, 1] * table["a"]
        pd.Series(pd.cut(x[:, 0], 3, labels=False))
    """),
)
def test_pandas_gets_numpys_values(line):
    pd = pytest.importorskip("pandas")
    names = {"pd": pd, "table": pd.DataFrame(ELEMENTS, columns=list("abc"))}
    got, expected = (eval(line, {**names, "x": x}) for x in (lw.asarray(ELEMENTS), ELEMENTS))
    pd.testing.assert_frame_equal(pd.DataFrame(got), pd.DataFrame(expected))


@pytest.mark.parametrize(
    "line",
    lines("""
        np.sqrt(series.sort_values()) - series
        np.mean(series.where(series > 1.5)) + np.clip(series, 1.2, 1.7)
        np.round(np.maximum(series, np.ones(100) * 1.5), 1)
        np.cos(labelled.a) * labelled + np.abs(labelled.T)
        np.squeeze(labelled) - np.sum(labelled)
        np.where(np.exp(lazy) > 4, np.concatenate([lazy[50:], lazy[:50]]), np.mean(lazy))
    """),
)
def test_a_function_of_ours_keeps_labels_and_laziness(line):
    pd, xr, da = map(pytest.importorskip, ["pandas", "xarray", "dask.array"])
    names = {
        "series": pd.Series(ELEMENTS[:, 0]),
        "labelled": xr.DataArray(ELEMENTS[:3], dims=("a", "b")),
        "lazy": da.from_array(ELEMENTS, 30),
    }
    got, expected = (eval(line, {**names, "np": module}) for module in (lanewise.numpy, np))
    assert type(got) is type(expected)
    np.testing.assert_allclose(np.asarray(got), np.asarray(expected), strict=True)
