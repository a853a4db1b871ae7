"""The app's advice against `ask`'s, and its speed and memory in Chromium. docs/app.md holds the figures.

python benchmarks/app.py [accuracy] [speed] [writing] [--sets NAME ...]
"""

import argparse
import os
import random
import re
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import mean, median, quantiles

from common import report, zdice
from playwright.sync_api import sync_playwright

from zdice import load_rules
from zdice.advice.advise import Advice
from zdice.advice.objective import objective_for
from zdice.app.site import site_files
from zdice.reading.rule_files import BUILT_IN
from zdice.rules.position import Action
from zdice.rules.standing import standing_from

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from app_checks import app_scripts, decisions, gaps, roll_json, transcript
from phone import PHONE, QUIET, Phone, chromium_path, serving

DECISIONS = 100  # of each kind, for each objective
GAMES = [([0, 0], 1), ([3, 11], 1), ([13, 0], 2), ([6, 9, 2, 4], 3)]  # scores and seat; far behind, refills matter most
ROLLS, PAUSE = 50, 3.0  # seconds between rolls
LINKS = [
    "brains=green,green&shotguns=red&feet=yellow&scores=5,8&seat=1",
    "feet=GGG",
    "feet=GGG&scores=0,0&seat=1",
    "feet=GGG&scores=26,0&seat=2",
    "brains=GGGGYRR&feet=santa&scores=13,0&seat=2",
    "feet=GGY&scores=0,0,0,0,0,0,0,0,0,0,0,0&seat=1",
]

# Times each tap to the frame that next shows advice, and notes the longest that the screen's thread is ever busy.
STOPWATCH = """
    window.timing = { tapped: 0, advised: 0, frozen: 0 };
    addEventListener("click", () => Object.assign(timing, { tapped: performance.now(), advised: 0 }), true);
    new MutationObserver(() => {
        if (document.querySelector("[data-best], .losses .best")) {
            requestAnimationFrame(() => {
                timing.advised ||= performance.now();
                dispatchEvent(new Event("advised"));
            });
        }
    }).observe(document, { subtree: true, childList: true });
    new PerformanceObserver((tasks) => {
        timing.frozen = Math.max(timing.frozen, ...tasks.getEntries().map((task) => task.duration));
    }).observe({ type: "longtask" });
"""


def sample(scripts, rules, scores, seat, seed):
    """The gaps in decisions that best play meets, and in rare ones."""
    standing = standing_from(rules, scores, seat - 1) if scores else None

    def best(position):
        return Advice(position, objective_for(rules, position.brain_tokens, None, standing)).best

    cases = decisions(rules, DECISIONS, seed, best) + decisions(rules, DECISIONS, seed)
    return list(gaps(scripts, rules, cases, scores, seat))


def accuracy(scripts, names):
    report("set", "points lost, mean", "worst", "chances out, worst", "brains lost, worst", "brains out, worst")
    for name in names:
        rules = load_rules(name)
        wins = [gap for seed, game in enumerate(GAMES) for gap in sample(scripts, rules, *game, seed)]
        brains = sample(scripts, rules, None, None, len(GAMES))
        report(
            f"`{name}`",
            f"{100 * mean(gap.lost for gap in wins):.4f}",
            f"{100 * max(gap.lost for gap in wins):.2f}",
            f"{100 * max(gap.off for gap in wins):.2f}",
            f"{max(gap.lost for gap in brains):.4f}",
            f"{max(gap.off for gap in brains):.4f}",
        )


class Meter:
    """What the pages' processes have used, their workers included. It reads Linux's /proc."""

    def __init__(self, browser):
        self.session = browser.new_browser_cdp_session()

    def folders(self):
        processes = self.session.send("SystemInfo.getProcessInfo")["processInfo"]
        return [Path(f"/proc/{process['id']}") for process in processes if process["type"] == "renderer"]

    def peak_megabytes(self):
        """The most that one has held, less the browser's own code, which all share."""
        statuses = [(folder / "status").read_text() for folder in self.folders()]
        sizes = [{name: int(size) for name, size in re.findall(r"(\w+):\s+(\d+) kB", status)} for status in statuses]
        return max(size["VmHWM"] - size["RssFile"] for size in sizes) / 1024

    def busy_milliseconds(self):
        """The processor time of the screen's thread and the solver's. Other programs change it less than a wait."""
        threads = [thread for folder in self.folders() for thread in folder.glob("task/*")]
        busy = 0
        for thread in threads:
            with suppress(OSError):  # the thread has ended
                if thread.name == thread.parents[1].name or (thread / "comm").read_text().startswith("DedicatedWorker"):
                    busy += int((thread / "schedstat").read_text().split()[0]) / 1e6
        return busy


def wait_for_advice(phone):
    """Milliseconds from the last tap, or else from opening the page."""
    # Asking again and again would take the processor from the solver.
    return phone.page.evaluate(
        """async () => {
            if (!timing.advised) await new Promise((done) => addEventListener("advised", done, { once: true }));
            return timing.advised - timing.tapped;
        }"""
    )


def new_phone(browser, address):
    page = browser.new_page(viewport=PHONE)
    page.add_init_script(STOPWATCH)
    return Phone(page, address)


def rolls_timed(phone, rules, meter):
    """Play the advice for one seat, against another who is given totals."""
    dice, waits, work = random.Random(1), [], []

    def advised(position):
        if loss := phone.page.query_selector(".losses .best"):  # take the brain that the transcript gave up
            name = next(name for name, left in played.choices.items() if left == position)
            loss.evaluate("(_, name) => document.querySelector(`[data-loss=${name}]`).click()", name)
        return Action("roll" if position.is_start else phone.best())

    phone.set_up(ticks=["The Hunk", "Santa", "School Bus"])
    while len(waits) < ROLLS:
        for *_, roll, played in transcript(rules, dice, 1.0, advised):
            time.sleep(PAUSE)
            for key in roll_json(roll):
                before = meter.busy_milliseconds()
                phone.page.dispatch_event(f'[data-key="{key}"]', "click")
            if not played.ended:
                waits.append(wait_for_advice(phone))
                work.append(meter.busy_milliseconds() - before)
        if not played.ended:
            phone.pick("stop")
        if phone.page.query_selector(".totals"):
            phone.total(dice.choice([0, 1, 2, 4]))
        if phone.page.query_selector(".result"):
            phone.press("Play again")
            phone.page.wait_for_selector(".keypad")
    return waits, work


def spread(times):
    return f"median {median(times):.0f} ms, 95% within {quantiles(times, n=20)[-1]:.0f} ms, worst {max(times):.0f} ms"


def speed(browser, address):
    meter = Meter(browser)
    report("link on `horde`", "wait", "processor time", "memory")
    for link in LINKS:
        phone = new_phone(browser, address)  # with nothing cached
        time.sleep(1)  # for the new tab to finish starting
        before = meter.busy_milliseconds()
        phone.page.goto(f"{address}#rules=horde&{link}")
        seconds = wait_for_advice(phone) / 1000, (meter.busy_milliseconds() - before) / 1000
        report(f"`{link}`", *(f"{one:.1f} s" for one in seconds), f"{meter.peak_megabytes():.0f} MB")
        phone.page.context.close()

    phone = new_phone(browser, address)
    waits, work = rolls_timed(phone, load_rules("horde"), meter)
    report(f"from the third tap to the advice, in {len(waits)} rolls", spread(waits))
    report("the same, in processor time", spread(work))
    report("memory in play", f"{meter.peak_megabytes():.0f} MB")
    report("the screen's longest task (0 if under 50 ms)", f"{phone.page.evaluate('timing.frozen'):.0f} ms")
    report("other work on the machine", f"load average {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")


def writing():
    with tempfile.TemporaryDirectory() as folder:
        run = zdice("app", "--out", folder)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*.*"))
    report("`zdice app --out`, from an empty cache", run, f"{size / 1e6:.1f} MB of files")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["accuracy", "speed", "writing"])
    parser.add_argument("--sets", nargs="+", default=BUILT_IN)
    options = parser.parse_args()
    files = site_files(load_rules(), lambda rules: {})
    with serving(files) as address, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium_path(), args=QUIET)
        if "speed" in options.parts:
            speed(browser, address)
        if "accuracy" in options.parts:
            with app_scripts(browser, files) as scripts:
                accuracy(scripts, options.sets)
    if "writing" in options.parts:
        writing()


if __name__ == "__main__":
    main()
