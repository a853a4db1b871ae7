"""Solving a turn for expected brains, and cutting the result down to what is worth keeping."""

import numpy as np

from zdice.mdp.iterate import CLEARLY, maximise_score
from zdice.rules.ruleset import RuleSet
from zdice.storage.cache import Contents
from zdice.turn.builder import process_of


def compute(rules: RuleSet) -> Contents:
    """A step's row ends with its first lane that clearly loses to stopping, or with one that repeats for ever."""
    process = process_of(rules)
    graph, numbering = process.graph, process.numbering
    values = maximise_score(graph)
    first, kept = np.zeros(numbering.count + 1, np.uint32), []
    horizons = [0.0] * (rules.shotguns + 2)
    for stage in numbering.stages:
        low, high = numbering.first[stage], numbering.first[stage] + numbering.sizes[stage]
        steps = low + np.flatnonzero(graph.is_option[low:high])
        begin, end = values.start[steps].astype(np.int64), values.start[steps + 1]
        widths = np.minimum(values.live[steps] + 1, end - begin)
        while (close := (values.premium[begin + widths - 1] > -CLEARLY) & (begin + widths < end)).any():
            widths += close
        widths[(values.premium[begin] <= -CLEARLY) & (steps != graph.start)] = 0
        first[steps + 1] = widths
        kept.append(
            values.premium.take(np.repeat(begin - (widths.cumsum() - widths), widths) + np.arange(widths.sum()))
        )
        reach = np.where(values.tail[steps] > 0, np.inf, (graph.steps.floor[steps] + widths) * (widths > 0))
        lives = rules.deadly(stage.item) - stage.shotguns
        horizons[lives] = max(horizons[lives], reach.max(initial=0))
    facts = {
        "value": values.row(graph.start)[0],
        "stages": [(*stage, size) for stage, size in numbering.sizes.items()],
        "horizons": horizons,
        "widest": int(first.max()),
        "size": {"tables": numbering.count, "edges": len(graph.steps.link), "values": sum(map(len, kept))},
    }
    del values
    return facts, {"first": np.cumsum(first, out=first), "premium": np.concatenate(kept)}
