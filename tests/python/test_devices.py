"""Devices, streams and events."""

import os

import pytest

import lanewise as lw


def test_the_default_device_is_that_of_the_environment():
    assert lw.Device() == lw.Device(os.environ.get("LANEWISE_BACKEND")) == lw.zeros(1).device


def test_a_backend_that_is_named_and_missing_is_no_fallback(run_python):
    source = """
        try:
            lw.zeros(1)
        except RuntimeError as error:
            print(error)
        """
    assert 'no backend "absent"' in run_python(source, LANEWISE_BACKEND="absent")


def test_the_default_device_is_listed():
    assert lw.Device() in lw.devices() == lw.__array_namespace_info__().devices()


def test_devices_are_equal_whatever_their_streams():
    device = lw.Device()
    assert len({device, lw.Device(device), lw.Device(device.name.upper()), lw.Stream().device}) == 1


def test_a_device_has_facts():
    assert lw.Device().model and lw.Device().get_property("memory_bytes") > 0
    with pytest.raises(ValueError, match="colour"):
        lw.Device().get_property("colour")


def test_trimming_gives_back_cached_memory():
    lw.asarray(bytes(1 << 26))
    before = lw.counters()["pool_bytes"]
    lw.Device().trim()
    assert lw.counters()["pool_bytes"] <= before - (1 << 26)


def test_memory_beyond_the_limit_is_a_memory_error():
    lw.Device().set_memory_limit(1 << 20)
    try:
        with pytest.raises(MemoryError):
            lw.evaluate(lw.empty(1 << 28, dtype=lw.int8))
    finally:
        lw.Device().set_memory_limit(0)


def test_arrays_and_their_results_carry_a_stream():
    stream = lw.Stream()
    x = lw.asarray([1, 2])
    assert x.device.stream == lw.Device().stream != stream
    for moved in (
        lw.asarray([1, 2], device=stream.device),
        x.with_stream(stream),
        x.to_device(x.device, stream=stream),
    ):
        assert {(moved + 1).device.stream} == {stream}


def test_to_device_takes_only_a_stream_as_one():
    with pytest.raises(TypeError, match="Stream"):
        lw.zeros(1).to_device(lw.Device(), stream=1)


def test_work_on_two_streams_is_ordered():
    x = lw.asarray([1, 2])
    view = x.with_stream(lw.Stream())
    view += 1
    assert (x + 1).tolist() == [3, 4]


def test_events_mark_points_in_a_stream():
    first, second = lw.Stream(), lw.Stream()
    start = first.record()
    second.wait(start)
    end = second.record()
    end.synchronize()
    second.synchronize()
    assert isinstance(end, lw.Event) and start.query() and end.query()
    assert end.seconds_since(start) >= 0


def test_a_native_stream_is_wrapped(beside_host):
    own = lw.Stream()
    wrapped = lw.Stream.from_native(own.native)
    assert wrapped.native == own.native
    assert lw.asarray([1, 2], device=wrapped.device).tolist() == [1, 2]
    del wrapped
