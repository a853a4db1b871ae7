"""The guide's pictures."""

from pathlib import Path
from typing import Any

from figures import OWN_SCORE
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from zdice import chart
from zdice.charts.canvas import DARK, INK, house_style, save

GREEN, PALE_GREEN, RED = "#4c9a3c", "#c9e2b0", "#cf2f28"
ENDINGS = {"finish-round": "Finish the round", "last-turn": "One more turn each", "instant": "First to 13 wins"}
SEATS_SHOWN = ("2", "4", "6")


def _boldness(game: dict[str, Any]) -> Figure:
    figure = Figure((7.5, 3.6), layout="constrained")
    axes = figure.subplots()
    for lives, name, colour in (("2", "1 shotgun", GREEN), ("1", "2 shotguns", RED)):
        first, second = game["stopping points"][lives]
        axes.plot(first, "o-", color=colour, label=f"{name}, if you play first")
        axes.plot(second, "s--", color=colour, markerfacecolor="white", label=f"{name}, if you play second")
    axes.set(xticks=range(13), yticks=range(0, 14, 2), ylim=(0, 13))
    axes.set(xlabel="your rival's score", ylabel="stop at this many brains")
    axes.set_title(f"When to stop, if you have banked {OWN_SCORE}", loc="left", weight="bold")
    axes.grid(axis="y", color="#e5e5e5")
    axes.legend(frameon=False, loc="upper left", handlelength=3)
    return figure


def _habits(game: dict[str, Any]) -> Figure:
    wins = dict(sorted(((name, one["wins"]) for name, one in game["habits"].items()), key=lambda pair: pair[1]))
    figure = Figure((7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    ours = [GREEN if name.startswith("The") else PALE_GREEN for name in wins]
    bars = axes.barh(list(wins), list(wins.values()), color=ours, edgecolor=DARK, linewidth=0.5)
    axes.bar_label(bars, [f"{chance:.1%}" for chance in wins.values()], padding=3)
    axes.set(xlim=(0, 0.56), xticks=[])
    axes.spines["bottom"].set_visible(False)
    figure.suptitle("Games won against a perfect player (50% is the most possible)", weight="bold")
    return figure


def _seats(game: dict[str, Any]) -> Figure:
    figure = Figure((7.5, 3), layout="constrained")
    panels = figure.subplots(1, len(ENDINGS), sharey=True)
    for axes, (ending, title) in zip(panels, ENDINGS.items(), strict=True):
        left, middles = 0, []
        for players in SEATS_SHOWN:
            chances = game["seats"][ending][players]["chances"]
            colours = [GREEN, *[PALE_GREEN] * (len(chances) - 1)]
            axes.bar(range(left, left + len(chances)), chances, 0.9, color=colours, edgecolor=DARK, linewidth=0.5)
            axes.hlines(1 / len(chances), left - 0.7, left + len(chances) - 0.3, INK, lw=1)
            middles.append(left + (len(chances) - 1) / 2)
            left += len(chances) + 1
        axes.set_xticks(middles, SEATS_SHOWN)
        axes.set(title=title, xlabel="players")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.suptitle("Each seat's chance to win. The first is dark, and the line is a fair share", weight="bold")
    return figure


def draw_pictures(figures: dict[str, dict[str, Any]], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    chart("base", out=folder / "cards.svg")
    chart("base", "win", out=folder / "win-card.svg")
    with house_style():
        for name, draw in (("boldness", _boldness), ("habits", _habits), ("seats", _seats)):
            save([draw(figures["base"]["game"])], str(folder / f"{name}.svg"))
