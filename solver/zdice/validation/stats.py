"""Chances of a count as far out as the one seen."""

from scipy import special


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


def needed_z(level: float) -> float:
    """How many standard errors a fault must be worth, to be caught nine times in ten."""
    return float(special.ndtri(0.9) - special.ndtri(level / 2))


def about(number: float) -> str:
    return f"about {float(f'{number:.1g}'):,.0f}"
