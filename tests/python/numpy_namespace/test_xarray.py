"""xarray's labelled arrays around Lanewise's, with and without Dask between them."""

import numpy as np
import pytest

import lanewise as lw

xr = pytest.importorskip("xarray")
pd = pytest.importorskip("pandas")
pytest.importorskip("dask.array")

ELEMENTS = np.random.default_rng(1).normal(size=(12, 5))
ELEMENTS[3, 1] = np.nan

LINES = """
    x * 2 + x.T - 1
    np.exp(x) / abs(x)
    x - x.mean("time")
    x + x.isel(time=slice(2, 9))
    x.where(x > 0)
    xr.where(x > 0, x, 0).fillna(1).clip(0, 1).round(2).astype("f4")
    x.isnull() | x.notnull()
    x.sum()
    x.sum("time", min_count=12)
    x.mean(["time", "place"])
    x.std("place", ddof=1) + x.var("place")
    x.max("time") - x.min("time")
    x.median("time")
    x.quantile([0.25, 0.5], "time")
    x.prod("place", skipna=False)
    x.count("time")
    x.argmax("time")
    x.fillna(0).astype(int).std("time", ddof=1)
    x.idxmax("place")
    (x > 0).any("time")
    x.cumsum("time")
    x.weighted(abs(x.fillna(0))).mean("time")
    xr.dot(x.fillna(0), x.fillna(0), dim="time")
    x.isel(time=3)
    x.isel(time=[7, 1], place=slice(1, None, 2))
    x.sel(place=[40, 10], time=slice("2020-01-20", "2020-03-01"))
    x.reindex(place=[10, 15])
    x.sortby("place", ascending=False)
    x.dropna("time")
    y = x.copy(); y[0, 1] = 5; y.loc[{"place": 20}] = 7; y
    x.transpose().expand_dims(run=2)
    x.stack(point=["time", "place"])
    x.stack(point=["time", "place"]).unstack()
    xr.concat([x, x], "run")
    x.shift(time=2) + x.roll(place=1)
    x.diff("time")
    x.pad(place=1)
    x.integrate("place") + x.differentiate("place")
    x.groupby("time.month").mean()
    x.groupby("kind").sum()
    x.groupby("time.month") - x.groupby("time.month").max()
    x.groupby("kind").map(lambda part: part - part.min())
    x.groupby_bins("place", [0, 25, 60]).std()
    x.resample(time="MS").mean()
    x.rolling(time=3).mean()
    x.rolling(time=3, center=True, min_periods=1).sum()
    x.rolling(time=2, place=2).max()
    x.rolling(time=3).std()
    x.rolling(time=3).construct("window")
    x.coarsen(time=3).mean()
    xr.apply_ufunc(np.hypot, x, x, dask="parallelized")
    xr.Dataset({"a": x, "b": -x}).mean("place").to_dataarray()
    x + xr.zeros_like(x) + xr.full_like(x, 2)
"""


def run(line, elements, chunks):
    coordinates = {
        "time": pd.date_range("2020-01-01", periods=12, freq="9D"),
        "place": [10, 20, 30, 40, 50],
        "kind": ("place", list("abbab")),
    }
    x = xr.DataArray(elements, coordinates, ("time", "place"))
    *statements, last = line.split("; ")
    names = {"np": np, "xr": xr, "x": x.copy(data=x.chunk(chunks).data) if chunks else x}
    exec("\n".join(statements), names)
    return eval(last, names).compute()


@pytest.mark.parametrize("chunks", [None, {"place": 3}], ids=["whole", "in_chunks"])
@pytest.mark.parametrize("line", [line.strip() for line in LINES.strip().splitlines()])
def test_an_operation_gives_numpys_values_in_our_array(line, chunks):
    got, expected = (
        run(line, lw.asarray(ELEMENTS.copy()), chunks),
        run(line, ELEMENTS.copy(), chunks),
    )
    assert isinstance(got.data, lw.Array) and got.dtype == expected.dtype
    xr.testing.assert_allclose(got.as_numpy(), expected)
