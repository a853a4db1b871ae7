"""The guide: guide.txt, with its figures and tables filled in."""

from collections.abc import Iterable
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from figures import OWN_SCORE
from guide_pictures import ENDINGS
from scipy.stats import binom

from zdice import load_rules
from zdice.charts import card_words
from zdice.game.win_card_search import win_card
from zdice.rules.standing import Standing
from zdice.strategies.card_search import cards
from zdice.strategies.win_card import scores_at

Figures = dict[str, dict[str, Any]]  # by rule set and part

SURE, LONGEST_MATCH = 0.95, 100_000
BOXES = {
    "base": "The base game",
    "heroes": "Hunk and Hottie",
    "santa": "Santa",
    "sequel": "Hunk, Hottie and Santa",
    "base-bus": "The bus",
    "heroes-bus": "Hunk, Hottie and the bus",
    "santa-bus": "Santa and the bus",
    "sequel-bus": "Everything (Horde)",
}
WAYS = {
    "never": "Never take the bus",
    "one roll": "Catch it, and get off after one roll",
    "stay on": "Catch it, and never get off",
    "the card": "Catch it, and get off with green feet",
}


def table(heading: str, rows: Iterable[Iterable[object]], words: int = 1) -> str:
    """The heading's columns have ` | ` between them. The first few hold `words`, and the rest numbers."""
    columns = heading.split(" | ")
    lines = [columns, ["---" if place < words else "---:" for place in range(len(columns))], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def roughly(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.0f}"


def games_to_tell(chance: float) -> str:
    """How long a match the better player is all but sure to win, if the other wins a game with this chance."""
    games = np.arange(1, LONGEST_MATCH, 2)
    return roughly(games[np.argmax(binom.cdf(games // 2, games, chance) >= SURE)])


def stop_with_one_shotgun(name: str) -> int:
    return next(int(line.on_foot[0][0]) for line in cards(load_rules(name))["small"].lines if line.lives == 2)


def win_card_stop(own: int, rival: int) -> int:
    """What the first of two players, with one shotgun and no feet, is told."""
    base = load_rules()
    stops = win_card(base).stops(base, scores_at(base, Standing((own, rival))), 2, 0, np.arange(base.target))
    return int(stops.argmax())


def _words(figures: Figures) -> dict[str, object]:
    base, value = load_rules(), {name: parts["proof"]["value"] for name, parts in figures.items()}
    small, turn, habits = cards(base)["small"], figures["base"]["turn"], figures["base"]["game"]["habits"]
    stops = figures["base"]["game"]["stopping points"]["2"][0]
    measured = [parts["win-card"] for parts in figures.values() if parts["win-card"]["two"]]
    return {
        "three_rules": "\n".join(
            f"{nth}. **{card_words.rule_for(base, line)}**" for nth, line in enumerate(small.lines, 1)
        ),
        "small_mean": f"{small.mean:.2f}",
        "best_mean": f"{value['base']:.2f}",
        "optimal_wins": f"{habits['The most brains each turn, played perfectly']['wins']:.1%}",
        "own": OWN_SCORE,
        "level": stops[OWN_SCORE],
        **{f"behind_{gap}": stops[OWN_SCORE + gap] for gap in (2, 4, 8)},
        "card_behind_4": win_card_stop(OWN_SCORE, OWN_SCORE + 4),
        "card_wins": f"{habits['The win card']['wins']:.1%}",
        "coin_wins": f"{habits['Toss a coin']['wins']:.0%}",
        "two_wins": f"{habits['Stop at two shotguns']['wins']:.0%}",
        "small_games": games_to_tell(habits["The three rules"]["wins"]),
        "bus_gain": f"{value['base-bus'] - value['base']:.2f}",
        "bus_share": f"{value['base-bus'] / value['base'] - 1:.0%}",
        "heroes_loss": f"{value['base'] - value['heroes']:.2f}",
        "heroes_stop": stop_with_one_shotgun("heroes"),
        "base_stop": stop_with_one_shotgun("base"),
        "santa_gain": f"{value['santa'] - value['base']:.2f}",
        "thirteen": f"{turn['target if trying']:.2%}",
        "thirteen_turns": roughly(1 / turn["target if trying"]),
        "thirteen_passing": roughly(1 / turn["target in passing"]),
        "agreement": f"{max(abs(one['two'] - one['two, estimated']) for one in measured) * 100:.2f}",
    }


def _seat_chance(seats: dict[str, Any], chance: float) -> str:
    return f"{chance:.1%}" if seats["solved"] else f"≈ {chance:.0%}"


def _game_tables(game: dict[str, Any]) -> dict[str, str]:
    habits = sorted(game["habits"].items(), key=lambda pair: -pair[1]["wins"])
    seats = [(ENDINGS[ending], players, one) for ending in ENDINGS for players, one in game["seats"][ending].items()]
    return {
        "habits": table(
            "way to play | brains a turn | wins against perfect play | games for skill to tell",
            (
                (
                    name,
                    f"{one['mean']:.2f}" if one["mean"] else "varies",
                    f"{one['wins']:.1%}",
                    games_to_tell(one["wins"]),
                )
                for name, one in habits
            ),
        ),
        "bus": table(
            "with the stopping points of the card by your feet | brains a turn",
            ((WAYS[way], f"{mean:.2f}") for way, mean in game["bus"].items()),
        ),
        "seats": table(
            "ending | players | first seat wins | last seat wins | head starts | then every seat wins",
            (
                (
                    ending if players == "2" else "",
                    players,
                    _seat_chance(one, one["chances"][0]),
                    _seat_chance(one, one["chances"][-1]),
                    ", ".join(map(str, one["starts"])),
                    f"{_seat_chance(one, min(one['evened']))} to {_seat_chance(one, max(one['evened'])).lstrip('≈ ')}",
                )
                for ending, players, one in seats
            ),
        ),
        "lengths": table(
            "players | rounds | turns | turns in 9 games of 10",
            (
                (players, f"{one['mean'] / int(players):.1f}", f"{one['mean']:.0f}", f"{one['low']} to {one['high']}")
                for players, one in game["length"].items()
            ),
        ),
    }


def _set_row(name: str, parts: dict[str, Any]) -> list[object]:
    turn = parts["turn"]
    mean, thirteen = f"{parts['proof']['value']:.2f}", f"1 in {roughly(1 / turn['target if trying'])}"
    return [BOXES[name], mean, f"{turn['bust']:.0%}", stop_with_one_shotgun(name), thirteen]


def _files_row(name: str, parts: dict[str, Any]) -> list[object]:
    files = {"cards": "cards.pdf", "win card": "win-card.pdf", "full chart": "full-chart.pdf"}
    to_print = ", ".join(f"[{label}]({name}/{file})" for label, file in files.items())
    return [BOXES[name], f"`{name}`", to_print, f"[text]({name}/README.md), [CSV]({name}/cards.csv)"]


def _costs_row(name: str, parts: dict[str, Any]) -> list[object]:
    found, wins = cards(load_rules(name)).values(), parts["win-card"]
    estimate = f"≈ {wins['two, estimated']:.1%}"
    return [
        BOXES[name],
        ", ".join(roughly(1 / (card.optimal - card.mean)) for card in found),
        ", ".join(f"{card.worst:.1f}" for card in found),
        f"{wins['two']:.2%}" if wins["two"] else estimate,
        f"≈ {wins['four, estimated']:.1%}",
    ]


def _proof_row(name: str, parts: dict[str, Any]) -> list[object]:
    proof = parts["proof"]
    digits = f"{len(proof['exact'].partition('/')[2]):,}" if "exact" in proof else "out of reach"
    counts = [f"{proof[key]:,}" for key in ("tables", "edges", "proved", "ties", "undecided")]
    return [f"[{name}]({name}/proof.json)", f"{proof['value']:.12f}", digits, f"{proof['width']:.0e}", *counts]


def guide(figures: Figures) -> str:
    by_set = {
        "sets": (
            _set_row,
            1,
            "with | brains a turn | turns that bust | with 1 shotgun, stop at | 13 in a turn, if you try",
        ),
        "files": (_files_row, 4, "with | rule set | to print | the cards as"),
        "costs": (
            _costs_row,
            1,
            "with | turns to give up 1 brain: small, medium, large card | worst slip "
            "| win card against 1 perfect player | against 3",
        ),
        "proofs": (
            _proof_row,
            1,
            "rule set | brains a turn | digits | widest bounds | states | edges | decisions proved | ties | undecided",
        ),
    }
    tables = {
        key: table(heading, (row(name, parts) for name, parts in figures.items()), words)
        for key, (row, words, heading) in by_set.items()
    }
    template = Template(Path(__file__).with_name("guide.txt").read_text("utf-8"))
    return template.substitute(_words(figures) | _game_tables(figures["base"]["game"]) | tables)
