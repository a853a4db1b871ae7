"""What the win card says, in a player's words and in plain ASCII, and the same as a sheet of text."""

from itertools import pairwise
from math import inf
from typing import NamedTuple

from zdice.charts import card_words as words
from zdice.charts.card_words import Example, Note
from zdice.charts.labels import dice_leaning, shade_for
from zdice.charts.sheet import Cell, Grid, Sheet
from zdice.game.win_card_search import win_card
from zdice.phrases import listed, plural
from zdice.rules.ruleset import RuleSet
from zdice.rules.standing import Standing
from zdice.strategies.win_card import COLUMNS, WinCard, WinCardPlayer

TITLE = "To win"
SEATS = ("Others play after you", "You play last")
SEATS_BY_ENDING = {"finish-round": [0, 1], "last-turn": [0], "instant": [1]}  # under the last two, all seats are alike


class Column(NamedTuple):
    seat: int
    lives: int


def seats(rules: RuleSet) -> list[int]:
    return SEATS_BY_ENDING[rules.ending]


def columns(rules: RuleSet) -> list[Column]:
    return [Column(seat, lives) for seat in seats(rules) for lives in range(min(COLUMNS, rules.shotguns), 0, -1)]


def entries(rules: RuleSet, card: WinCard) -> dict[str, list[int]]:
    """The grid, by the label of each row."""
    edges = pairwise([-inf, *card.rows, inf])
    return {
        _gap(low, following - 1): [card.stop_at[seat][lives - 1][row] for seat, lives in columns(rules)]
        for row, (low, following) in enumerate(edges)
    }


def run_from(rules: RuleSet, card: WinCard) -> list[int]:
    return [card.run_from[seat][lives - 1] for seat, lives in columns(rules)]


def _gap(low: float, high: float) -> str:
    """A range of how far behind one is: `3+ ahead`, `2 ahead to 1 behind`, `2-5 behind`."""

    def edge(behind: float) -> str:
        return f"{abs(behind):g} {'behind' if behind > 0 else 'ahead'}" if behind else "level"

    if low > 0 or high < 0:
        (near, far), way = sorted([abs(low), abs(high)]), "behind" if low > 0 else "ahead"
        return edge(low) if near == far else f"{near:g}+ {way}" if far == inf else f"{near:g}-{far:g} {way}"
    if low == -inf or high == inf:
        return f"{edge(high)} or better" if low == -inf else f"{edge(low)} or worse"
    return edge(low) if low == high else f"{edge(low)} to {edge(high)}"


def cost(card: WinCard) -> str:
    if card.wins is None:
        return "plays for the game, not for the most brains"
    return f"wins about {card.wins:.0%} against perfect play; 50% is the most"


def _held(rules: RuleSet, lives: int) -> str:
    """Shotguns in words. The most lives that the card tells apart stand for any more."""
    held = rules.shotguns - lives
    return f"up to {plural(held, 'shotgun')}" if lives > COLUMNS and held else words.shotguns(rules, lives).lower()


def final_round(rules: RuleSet, card: WinCard) -> Note:
    """It leads up to the `margins`, if there are any."""
    target, most_lives = rules.target, min(rules.shotguns, COLUMNS + 1)
    if rules.ending == "instant":
        return Note(f"Step 1. Would stopping give you {target}?", "Then stop.")
    ties = [_held(rules, lives) for lives in range(min(card.tie_up_to, most_lives), 0, -1)]
    tie = f" (or, with {listed(ties, 'or')}, tie)" if ties else ""
    return Note(
        "Step 1. Final round?",
        f"If anyone has {target}+, or stopping would give you {target}+: roll until you lead{tie}, "
        "and lead all who are yet to play by:",
    )


def margins(rules: RuleSet, card: WinCard) -> dict[str, int]:
    """By the shotguns held."""
    most_lives = 0 if rules.ending == "instant" else min(rules.shotguns, COLUMNS + 1)
    return {_held(rules, lives): card.margins[lives - 1] for lives in range(most_lives, 0, -1)}


def nothing_to_lose(rules: RuleSet) -> Note:
    safe = f"{_held(rules, COLUMNS + 1)}, or " if rules.shotguns > COLUMNS else ""
    return Note(f"Step 2. {f'{safe}no brains?'.capitalize()}", "Roll.")


def run(rules: RuleSet, numbers: str) -> Note:
    """`numbers` says where to look."""
    return Note(
        f"Step 3. Run for {rules.target}?", f"Roll if your banked score and your rival's add up to at least{numbers}"
    )


def otherwise(numbers: str) -> Note:
    return Note("Step 4.", f"Stop if this turn's brains reach{numbers}")


def feet(rules: RuleSet, card: WinCard) -> list[Note]:
    (safe, risky), by_lives = words.colours(rules), {lives: card.per_foot[lives - 1] for _, lives in columns(rules)}

    def change(by: int) -> str:
        return f"that number by {by} for each {safe} foot, and lower it by {by} for each {risky}"

    if not any(by_lives.values()) or not (dice_leaning(rules, 1) or dice_leaning(rules, -1)):
        return []
    staying = " Count no feet if you would stay on the bus." if rules.bus else ""
    if len(set(by_lives.values())) == 1:
        return [Note("Feet.", f"Raise {change(by_lives[1])}.{staying}")]
    if not by_lives[1]:
        return [Note(f"Feet, with {_held(rules, 2)}.", f"Raise {change(by_lives[2])}.{staying}")]
    return [Note("Feet.", f"Raise {change(by_lives[1])}; with {_held(rules, 2)}, by {by_lives[2]}.{staying}")]


def how_to_use(rules: RuleSet, card: WinCard) -> list[Note]:
    last = " You play last if each round ends with your turn." if len(seats(rules)) > 1 else ""
    notes = [
        Note("Use the first step that applies.", ""),
        Note("Your rival", f"is the other player with the top score. Ahead and behind go by banked scores.{last}"),
    ]
    if (others := words.other_dice(rules)) and feet(rules, card):
        notes.append(Note("Other feet.", others))
    return [*notes, *words.bus_rule(rules, card), *words.expansions(rules), *_closing_example(rules, card)]


def _closing_example(rules: RuleSet, card: WinCard) -> list[Note]:
    chaser, lives = rules.target - 1, min(rules.shotguns, COLUMNS)
    if rules.ending == "instant" or not chaser:
        return []
    text = f"Someone with {chaser} is yet to play, and you have {_held(rules, lives)}. Roll until you have"
    return [Note("Example of step 1.", f"{text} {chaser + card.margins[lives - 1]} in all.")]


def example(rules: RuleSet, card: WinCard) -> Example | None:
    """The dice of the other cards' example, for a first player who is behind. None if that is no ordinary turn."""
    position, own, rival = words.example_position(rules), 1, 4
    column = Column(seats(rules)[0], rules.shotguns - 1)
    if not position or column not in columns(rules) or rival >= rules.target:
        return None
    row, safe = sum(rival - own >= begin for begin in card.rows), next(iter(position.feet))
    entry = card.stop_at[column.seat][column.lives - 1][row]
    added = card.per_foot[column.lives - 1] if safe in dice_leaning(rules, 1) else 0
    runs = own + rival >= card.run_from[column.seat][column.lives - 1]
    (action,) = WinCardPlayer(rules, card).chances(position, 1, Standing((own, rival)))
    text = f"You play first, and have banked {own} to your rival's {rival}. That adds up to {own + rival}: "
    if runs:
        return Example(position, f"{text}run for {rules.target}, so {words.DOING[action]}.")
    text += f"no run. With 1 shotgun, step 4 says {entry}"
    text += f", and a {safe} foot makes it {entry + added}" if added else ""
    return Example(position, f"{text}. You have 3 brains, so {words.DOING[action]}.")


def win_card_sheet(rules: RuleSet) -> Sheet:
    card, shown = win_card(rules), columns(rules)
    heads = [[Cell(""), *(Cell(words.shotguns(rules, lives).lower()) for _, lives in shown)]]
    if len(seats(rules)) > 1:
        heads = [[Cell(""), *(Cell(seat.lower(), len(shown) // len(SEATS)) for seat in SEATS)], *heads]
    rows = [[Cell(gap), *(Cell(str(n), shade=shade_for(n)) for n in row)] for gap, row in entries(rules, card).items()]
    rows.insert(0, [Cell("sum of scores"), *(Cell(str(n)) for n in run_from(rules, card))])
    leads = "; ".join(f"{margin} if you have {held}" for held, margin in margins(rules, card).items())
    notes = [
        f"{final_round(rules, card)} {leads}." if leads else str(final_round(rules, card)),
        *map(str, [nothing_to_lose(rules), run(rules, " the sum of scores below.")]),
        *map(str, [otherwise(" the number for how far ahead or behind you are."), *feet(rules, card)]),
    ]
    worked = example(rules, card)
    how = [*map(str, how_to_use(rules, card)), *([f"Example: {worked.text}"] if worked else [])]
    grids = [Grid(f"{TITLE} ({cost(card)})", heads, rows, notes), Grid("How to use the win card", [], [], how)]
    return Sheet(f"{words.game_title(rules)}: the win card", [], grids)
