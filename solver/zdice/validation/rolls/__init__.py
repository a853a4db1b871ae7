"""Judging a roll log, one mechanism at a time. Begin with `check`."""
