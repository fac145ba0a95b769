"""References of the bundled cases. Each reaches its result by another route than its kernel."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def big_integer(words: Array) -> int:
    """The words as one of Python's integers, the least significant first."""
    return sum(int(word) << (8 * words.itemsize * place) for place, word in enumerate(words.flat))


def shared_members(sets: Array, query: Array, set_count: int) -> list[int]:
    return [(big_integer(members) & big_integer(query)).bit_count() for members in sets.reshape(set_count, -1)]


def big_remainders(limbs: Array, divisors: Array) -> Array:
    return np.array([big_integer(limbs) % int(divisor) for divisor in divisors], dtype=np.uint64)


def dithered(grey: Array, width: int) -> Array:
    """Builds Bayer's matrix by its recursion, where the kernel has it written out."""
    seed = np.array([[0, 2], [3, 1]])
    bayer = np.block([[4 * seed + corner for corner in row] for row in seed])
    picture = grey.reshape(-1, width)
    y, x = np.indices(picture.shape)
    return np.where(picture / 256 >= (bayer[y % 4, x % 4] + 0.5) / 16, 255, 0)


def wave_function(previous: Array, current: Array, potential: Array, dt: float) -> Iterator[Array]:
    """Yields the state after each step, in complex long doubles and with the kinetic energy as a convolution."""
    older, newer = (pairs[:, 0] + 1j * pairs[:, 1] for pairs in (previous, current))
    kinetic = np.array([-0.5, 1, -0.5], dtype=newer.dtype)
    while True:
        older, newer = newer, older - 2j * dt * (np.convolve(newer, kinetic, "same") + potential * newer)
        yield newer.view(potential.dtype)


def advanced(particles: Array, field: Array) -> Array:
    after = particles.copy()
    after["velocity"] += field["force"] / particles["mass"][:, np.newaxis] * field["dt"]
    after["position"] += after["velocity"] * field["dt"]
    after["steps"] += 1
    return after


def blurred_image(source: Array) -> Array:
    """Blurs the rows and then the columns, where the kernel weighs nine pixels at once."""
    padded = np.pad(source / 255, [(1, 1), (1, 1), (0, 0)], mode="edge")
    rows = (padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]) / 4
    return np.asarray((rows[:-2] + 2 * rows[1:-1] + rows[2:]) / 4)
