"""Where graded bots lose their brains, by shotguns and brains."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from zdice.charts.canvas import INK, house_style, save
from zdice.grading.report import Grade, Grades
from zdice.phrases import harmless
from zdice.rules.ruleset import RuleSet

BRAINS = 10  # the last column is for so many or more
COLOURS = {"should have stopped": "#d6453d", "should have rolled": "#4c9a3c", "should have taken the bus": "#e0a81e"}
VISIBLE = 5e-4  # brains a turn


def draw_losses(found: Grades, path: str) -> None:
    rows = found.rules.shotguns + bool(found.rules.items)
    with house_style():
        figure = Figure((8, 1 + (1 + 0.5 * rows) * len(found.bots)), layout="constrained")
        for axes, one in zip(figure.subplots(len(found.bots), squeeze=False)[:, 0], found.bots, strict=True):
            _draw(axes, found.rules, rows, one)
        kinds = list(COLOURS.items())[: 3 if found.rules.bus else 2]
        handles = [Patch(color=colour, label=label) for label, colour in kinds]
        figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
        figure.suptitle(textwrap.fill(f"Brains lost a turn ({harmless(found.rules.label)})", 80), weight="bold")
        save([figure], path)


def _draw(axes: Axes, rules: RuleSet, rows: int, graded: Grade) -> None:
    made, lost = graded.decisions, np.zeros((len(COLOURS), rows, BRAINS + 1))
    np.add.at(lost, (made.best, rows - made.lives, np.minimum(made.brains, BRAINS)), made.lost)
    totals = lost.sum(axis=0)
    for (row, brains), total in np.ndenumerate(totals):
        axes.add_patch(Rectangle((brains - 0.5, row - 0.5), 1, 1, facecolor="#f4f4f4", edgecolor="white", lw=2))
        if total >= VISIBLE:
            colour, depth = list(COLOURS.values())[lost[:, row, brains].argmax()], (total / totals.max()) ** 0.5
            axes.add_patch(
                Rectangle((brains - 0.47, row - 0.47), 0.94, 0.94, color=colour, alpha=0.15 + 0.7 * depth, lw=0)
            )
            axes.text(brains, row, f"{total:.3f}", ha="center", va="center", size=9, color=INK)
    axes.set(xlim=(-0.5, BRAINS + 0.5), ylim=(rows - 0.5, -0.5), xlabel="brains this turn", ylabel="shotguns")
    axes.set_xticks(range(BRAINS + 1), [*map(str, range(BRAINS)), f"{BRAINS}+"])
    axes.set_yticks(range(rows), ["0, helmet"] * (rows - rules.shotguns) + [*map(str, range(rules.shotguns))])
    axes.set_title(
        f"{textwrap.shorten(harmless(graded.name), 60)}: {graded.mean:.2f} brains a turn", loc="left", size=11
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
