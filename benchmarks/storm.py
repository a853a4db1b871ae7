"""Storm and zdice on the base turn, side by side: python benchmarks/storm.py [CAP]"""

import json
import sys
import tempfile
from fractions import Fraction

from common import python, report, zdice

STORM = """
import sys, time, stormpy
model = stormpy.build_model_from_drn[stormpy.Rational if sys.argv[2] == "exact" else float](sys.argv[1])
(question,) = stormpy.parse_properties('Rmax=? [F "end"]')
loaded = time.perf_counter()
value = stormpy.model_checking(model, question, only_initial_states=True).get_value(0)
print(time.perf_counter() - loaded, value)
"""

with tempfile.TemporaryDirectory() as folder:
    zdice("export", "--cap", sys.argv[1] if sys.argv[1:] else "330", "--out", f"{folder}/base.drn")
    zdice("solve", "--exact")  # compiled once, as Storm is
    for mode, flags, key in (("floating point", (), "value"), ("exact", ("--exact",), "exact")):
        storm, ours = python("-c", STORM, f"{folder}/base.drn", mode), zdice("solve", "--json", *flags, times=3)
        solving, value = storm.output.split()[-2:]
        gap = Fraction(value) - Fraction(json.loads(ours.output)[key])
        report(
            mode,
            f"Storm {storm}, of which solving {float(solving):.3g} s",
            f"zdice {ours}",
            f"difference {float(gap):.1g}",
        )
