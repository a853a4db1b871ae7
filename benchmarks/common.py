"""Timing whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median
from typing import NamedTuple

TWO_SHOTGUNS = "stop when shotguns >= 2"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB"


def python(*args: str, env: dict[str, str] | None = None, interpreter: str = sys.executable) -> Run:
    began = time.perf_counter()
    with subprocess.Popen(
        [interpreter, *args], stdout=subprocess.PIPE, text=True, env=os.environ | (env or {})
    ) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{args} failed: {output}")
    return Run(time.perf_counter() - began, usage.ru_maxrss / 1024, output)


def zdice(
    *args: str, cache: str | None = None, uncompiled: bool = False, times: int = 1, interpreter: str = sys.executable
) -> Run:
    """The median run. With no `cache` folder, each run has an empty one."""
    runs = []
    for _ in range(times):
        with tempfile.TemporaryDirectory() as empty:
            env = {"ZDICE_CACHE": cache or empty} | ({"NUMBA_CACHE_DIR": empty} if uncompiled else {})
            runs.append(python("-m", "zdice", *args, env=env, interpreter=interpreter))
    return runs[0]._replace(seconds=median(run.seconds for run in runs))


def report(what: str, *figures: object) -> None:
    print("|", " | ".join(map(str, (what, *figures))), "|", flush=True)
