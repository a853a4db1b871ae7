"""Numbers in words."""

from fractions import Fraction


def plural(count: int, noun: str, nouns: str = "") -> str:
    """`1 brain`, `2 brains`."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def fraction_text(number: Fraction) -> str:
    """`p/q` in full. Python's own conversion refuses long integers, so those go through GMP."""
    if max(abs(number.numerator), number.denominator).bit_length() < 2000:
        return str(number)
    from gmpy2 import mpq

    return str(mpq(number.numerator, number.denominator))


def short_fraction(number: Fraction) -> str:
    """`p/q` for the screen, with the middle of a long number left out."""
    parts = fraction_text(number).split("/")
    return "/".join(part if len(part) <= 30 else f"{part[:8]}...{part[-8:]} ({len(part):,} digits)" for part in parts)
