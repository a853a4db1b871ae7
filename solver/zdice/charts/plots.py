"""Plots of distributions: a strategy's scores, and a simulator's counts against those expected."""

import textwrap
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from zdice.charts.canvas import INK, PALE, house_style, save
from zdice.errors import InputError
from zdice.phrases import harmless
from zdice.rules.ruleset import RuleSet

if TYPE_CHECKING:
    from zdice.advice.odds import Odds
    from zdice.advice.variant import Variant
    from zdice.validation.report import Report


def draw_scores(found: "list[Odds]", rules: RuleSet, path: str) -> None:
    """A panel for each strategy, all on one scale."""
    last = max(score for one in found for score, chance in one.scores.items() if chance >= 1e-3)
    with house_style():
        figure = Figure((7.5, 0.9 + 2.2 * len(found)), layout="constrained")
        panels = figure.subplots(len(found), squeeze=False, sharey=True)[:, 0]
        for axes, one in zip(panels, found, strict=True):
            chances = [one.scores.get(score, 0.0) for score in range(last + 1)]
            axes.bar(range(last + 2), [*chances, one.at_least(last + 1)], color=PALE, edgecolor=INK, label="stops")
            axes.bar(0, one.bust, color="white", edgecolor=INK, hatch="////", label="bust")
            step = 1 + last // 22
            ticks = range(0, last + 2, step)
            axes.set_xticks(ticks, [f"{score}+" if score > last else str(score) for score in ticks])
            axes.set_title(f"{textwrap.shorten(harmless(one.strategy), 60)}: mean {one.mean:.4f}", loc="left", size=10)
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            axes.set_ylabel("chance")
        panels[-1].set_xlabel("brains banked in a turn")
        panels[0].legend(frameon=False)
        figure.suptitle(textwrap.fill(f"{rules.called(rules.title)}: the score of a turn", 64), weight="bold")
        save([figure], path)


def draw_variants(variants: "list[Variant]", path: str) -> None:
    """The scores of a turn, and the seats' chances, with a line for each variant."""
    last = max(score for one in variants for score, chance in enumerate(one.scores) if chance >= 2e-3)
    players = variants[0].players
    with house_style():
        figure = Figure((9, 3.9 + 0.22 * len(variants)), layout="constrained")
        turn, game = figure.subplots(1, 2, width_ratios=(3, 2))
        for one, marker in zip(variants, cycle("osD^vPX"), strict=False):
            label = f"{textwrap.shorten(harmless(one.rules.label), 90)}: {one.mean:.2f} brains a turn"
            turn.plot(one.scores[: last + 1], marker=marker, markersize=5, label=f" {label}")
            game.plot(range(1, players + 1), one.seats, marker=marker, ls="--" if "seats" in one.estimated else "-")
        game.axhline(1 / players, color="#999999", lw=0.8, zorder=0)
        turn.set(xlabel="brains banked (a bust is 0)", ylim=(0, None), xticks=range(0, last + 1, 1 + last // 20))
        game.set(xlabel="seat (a dashed line is an estimate)", xticks=range(1, players + 1), xlim=(0.7, players + 0.3))
        for axes, title in ((turn, "The chance of each score in a turn"), (game, "Each seat's chance to win")):
            axes.set_title(title, loc="left", weight="bold")
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(loc="outside lower left", frameon=False)
        save([figure], path)


def draw_comparisons(report: "Report", path: str) -> None:
    if not report.comparisons:
        raise InputError("there is nothing to plot without a --strategy for each player")
    columns = min(len(report.comparisons), 2)
    rows = -(-len(report.comparisons) // columns)
    with house_style():
        figure = Figure((8.5, 0.9 + 3 * rows), layout="constrained")
        for place, (title, labels, observed, expected) in enumerate(report.comparisons, 1):
            axes, at = figure.add_subplot(rows, columns, place), np.arange(len(labels))
            handles = [
                axes.bar(at - 0.2, observed, 0.4, color=PALE, edgecolor=INK, label="observed"),
                axes.bar(at + 0.2, expected, 0.4, color="white", edgecolor=INK, hatch="////", label="expected"),
            ]
            crowded = len(labels) * max(map(len, labels)) * columns > 80
            axes.set_xticks(
                at,
                [harmless(label[:28]) for label in labels],
                size=8,
                rotation=45 if crowded else 0,
                ha="right" if crowded else "center",
            )
            axes.set_title(harmless(title[:45]), size=10)
            axes.set_ylabel("count" if len(labels) > 1 else labels[0])
        figure.legend(handles=handles, loc="outside lower center", ncols=2, frameon=False)
        figure.suptitle(textwrap.fill(f"{report.sample} ({report.rules.label}): {report.verdict}", 70), weight="bold")
        save([figure], path)
