"""The state of a generator: a key, and the number of the next of its sequences."""

from __future__ import annotations

import operator
import threading
from collections.abc import Mapping
from typing import Any

import numpy
from numpy.random import SeedSequence

from lanewise import Array, _core

NAME = "Philox4x32"

_SEQUENCES = 2**64

# These are held briefly, so all generators share them, and pickle as plain objects.
_moving = threading.Lock()
_spawning = threading.Lock()


class Philox:
    """Lanewise's one bit generator. Its bits are not those of NumPy's class of this name.

    The seed is None for fresh entropy, non-negative integers, or a SeedSequence.
    """

    def __init__(self, seed: Any = None) -> None:
        self._seed_seq = _seed_sequence_of(seed)  # Dask reads it by this name.

        # With a first sequence that is random too, two seeds must agree in 128 bits to collide.
        key, sequence = self._seed_seq.generate_state(2, numpy.uint64).tolist()
        self._position: tuple[int, int] = key, sequence

    @property
    def seed_seq(self) -> SeedSequence:
        """The SeedSequence that gave the first state."""
        return self._seed_seq

    @property
    def state(self) -> dict[str, Any]:
        """All that the next draws depend on. Assign it to repeat them."""
        key, sequence = self._position
        return {"bit_generator": NAME, "state": {"key": key, "sequence": sequence}}

    @state.setter
    def state(self, state: Mapping[str, Any]) -> None:
        if not isinstance(state, Mapping):
            raise TypeError(f"a state must be a dict, not a {type(state).__name__}")
        if (name := state.get("bit_generator")) != NAME:
            raise ValueError(f"the state must be one of {NAME}, not of {name}")

        key, sequence = (operator.index(state["state"][part]) for part in ("key", "sequence"))
        if not (0 <= key < 2**64 and 0 <= sequence < _SEQUENCES):
            raise ValueError(f"the key {key} and the sequence {sequence} must fit in uint64")
        with _moving:
            self._position = key, sequence

    def spawn(self, n_children: int) -> list[Philox]:
        """Bit generators that are independent of this one and of all its other children."""
        if operator.index(n_children) < 0:
            raise ValueError(f"n_children must not be negative, but is {n_children}")
        with _spawning:
            seeds = self._seed_seq.spawn(n_children)
        return [Philox(seed) for seed in seeds]

    def _take_sequence(self) -> tuple[int, int]:
        """The key, and a sequence that no other draw gets."""
        if _core._is_recording():
            raise RuntimeError(
                "a generator cannot draw under lanewise.record, as each replay would repeat the "
                "numbers: draw them outside, and pass them as an argument"
            )

        with _moving:
            key, sequence = taken = self._position
            self._position = key, (sequence + 1) % _SEQUENCES
        return taken


def _seed_sequence_of(seed: Any) -> SeedSequence:
    if isinstance(seed, SeedSequence):
        return seed
    if isinstance(seed, numpy.random.BitGenerator | numpy.random.Generator):
        raise TypeError(f"NumPy's {type(seed).__name__} cannot be used here: pass its seed")
    return SeedSequence(seed.tolist() if isinstance(seed, Array) else seed)
