"""Chances of a count as far out as the one seen."""

import numpy as np
from scipy import special

from zdice.numeric.arrays import Array

THINNEST = 20  # cells are pooled until each expects this many


def binomial_p(hits: float, trials: float, chance: float) -> float:
    """Twice the smaller tail."""
    lower = special.betaincc(hits + 1, trials - hits, chance) if hits < trials else 1.0
    upper = special.betainc(hits, max(trials - hits + 1, 1e-9), chance) if hits > 0 else 1.0
    return min(2 * float(min(lower, upper)), 1.0)


def count_p(count: float, mean: float, variance: float) -> float:
    """For a sum of unlike trials: by the binomial with the same mean and variance."""
    chance = min(max(1 - variance / mean, 1e-6), 1 - 1e-6)
    return binomial_p(count, mean / chance, chance)


def normal_p(deviation: float, variance: float) -> float:
    return float(2 * special.ndtr(-abs(deviation) / variance**0.5))


def cells_for(due: Array, total: float) -> list[int]:
    """Where each cell starts, for a chi-square test. The last has no end, and takes what is left of the `total`."""
    starts, held = [0], 0.0
    for place, count in enumerate(due.tolist(), 1):
        held, total = held + count, total - count
        if held >= THINNEST and total >= THINNEST:
            starts, held = [*starts, place], 0.0
    return starts


def pooled(counts: Array, cells: list[int]) -> Array:
    return np.add.reduceat(np.pad(counts, (0, max(cells[-1] + 1 - len(counts), 0))), cells)


def chi_square(chi: float, cells: list[int]) -> tuple[float, str]:
    """The chance, and the figures in words."""
    return float(special.chdtrc(len(cells) - 1, chi)), f"chi-square {chi:,.1f} on {len(cells) - 1} degrees of freedom"


def needed_z(level: float) -> float:
    """How many standard errors a fault must be worth, to be caught nine times in ten."""
    return float(special.ndtri(0.9) - special.ndtri(level / 2))


def about(number: float) -> str:
    return f"about {float(f'{number:.1g}'):,.0f}"
