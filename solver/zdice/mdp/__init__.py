"""Algorithms on a Markov decision process given as arrays. Nothing here knows about zombies.

Begin with `graph`, which defines the terms. This file must stay light.
"""

EQUAL = 1e-12  # options this close in floating point are taken to be worth the same
FOREVER = 1 << 30  # a number of lanes that stands for all of them
STOP = 255  # in a policy, the label of stopping
