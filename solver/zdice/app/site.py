"""The app as static files: those in web/, and the data and the service worker that are generated for them."""

import hashlib
import json
from collections.abc import Callable
from math import prod
from pathlib import Path

import numpy as np

from zdice import __version__
from zdice.app.bundle import bundle
from zdice.app.rule_data import Document, fingerprints, rule_data
from zdice.errors import InputError
from zdice.game import win_table
from zdice.game.menu_making import menu_for
from zdice.reading.rule_files import BOXES, BUILT_IN, aliases, load_rules
from zdice.rules.position import Bus
from zdice.rules.ruleset import HAND, RuleSet
from zdice.storage.output import writing_bytes

Files = dict[str, bytes]  # by path within the site

WEB = Path(__file__).parent / "web"
SERVICE_WORKER = "service-worker.js"
SCRIPTS = ("main.js", "solver/worker.js")  # each is served with all that it imports
HOUSE = "house"  # the id of a set that is not built in
PLACES = 8  # of a chance, as in the shipped menus
MOST_WORK = 400_000  # see `_work`; a third more than sequel-bus, the largest built-in set


def site_files(chosen: RuleSet, cards_of: Callable[[RuleSet], Document]) -> Files:
    """The app, with the eight built-in sets. `chosen` is offered first, and is added if it is a house set."""
    sets = {name: load_rules(name) for name in BUILT_IN} | {set_id(chosen): chosen}
    check_size(chosen)
    data = {"catalogue": catalogue(sets, chosen)}
    for name, rules in sets.items():
        data |= {name: set_data(rules), f"{name}-cards": cards_of(rules)}
    files = {name: content for name, content in source_files().items() if not name.endswith(".js")}
    files |= {name: bundle(WEB / name).encode() for name in SCRIPTS}
    files |= {f"data/{name}.json": compact(document).encode() for name, document in data.items()}
    return files | {SERVICE_WORKER: _service_worker(files)}


def source_files() -> Files:
    return {path.relative_to(WEB).as_posix(): path.read_bytes() for path in sorted(WEB.rglob("*.*"))}


def write_site(files: Files, folder: Path) -> None:
    """A folder that holds some other site is refused, as its index.html would be lost."""
    if (folder / "index.html").exists() and not (folder / "data" / "catalogue.json").exists():
        raise InputError(f"{folder} holds another site's index.html; choose an empty folder")
    # The catalogue marks the folder as ours. The service worker is last: it tells browsers that a version is ready.
    for name in sorted(files, key=lambda name: (name != "data/catalogue.json", name == SERVICE_WORKER)):
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot write in {folder}: {error.strerror}") from None
        with writing_bytes(folder / name) as file:
            file.write(files[name])


def set_id(rules: RuleSet) -> str:
    """With another target, ending or reading of the refill it is still that set, as the app can change those."""
    if rules.name in BUILT_IN and load_rules(rules.name).dice == rules.dice:
        return rules.name if rules.fingerprint in fingerprints(load_rules(rules.name)).values() else HOUSE
    return HOUSE


def set_data(rules: RuleSet) -> Document:
    """All that the app needs to play and solve a rule set."""
    named = load_rules(rules.name) if rules.name in BUILT_IN else rules
    plain = named if set_id(rules) != HOUSE else rules
    document = rule_data(plain)
    return document | {
        "namedSettings": {key: getattr(named, key) for key in document["settings"]},
        "changes": [change for change in plain.changes if change.partition("=")[0] not in document["settings"]],
        "menu": [np.trim_zeros(turn, "b").tolist() for turn in menu_for(rules).turns.round(PLACES)],
        "solvedDuel": {"settings": document["settings"], "chances": _duel_chances(plain)},
    }


def _duel_chances(rules: RuleSet) -> dict[str, float]:
    """The first seat's chances in the shipped game of two, if there is one. web/estimate/solved.js reads them."""
    table = win_table.shipped(rules, 2)
    return {
        ",".join(map(str, [*standing.scores, standing.seat, len(standing.closing)])): round(first, PLACES)
        for standing, (first, _) in (table.chances.items() if table else ())
    }


def catalogue(sets: dict[str, RuleSet], chosen: RuleSet) -> Document:
    return {
        "version": __version__,
        "sets": [
            {
                "id": name,
                "name": rules.name,
                "title": rules.called(rules.title) if name == HOUSE else rules.title,
                "aliases": [] if name == HOUSE else aliases(name),
                "fingerprints": fingerprints(rules),
            }
            for name, rules in sets.items()
        ],
        "usual": {
            "set": set_id(chosen),
            "settings": {key: getattr(chosen, key) for key in ("target", "ending", "tiebreak", "refill")},
        },
        "boxes": BOXES,
        "icons": json.loads((WEB.parent / "icons.json").read_text("utf-8"))["icons"],
    }


def compact(document: Document) -> str:
    return json.dumps(document, separators=(",", ":"))


def fits_a_phone(rules: RuleSet) -> bool:
    return _work(rules) <= MOST_WORK


def check_size(rules: RuleSet) -> None:
    if not fits_a_phone(rules):
        raise InputError(f"{rules.label} is too large for a phone to solve; use fewer dice, or fewer kinds of them")


def _work(rules: RuleSet) -> int:
    """About how many states the app's solver has, over all numbers of shotguns and all places of the bus."""
    by_feet = np.ones(1, np.int64)
    for die in rules.dice:
        ways = np.array([die.number - feet + 1 for feet in range(min(die.number, HAND) + 1)])
        if die.hero and rules.rescues:
            ways[0] += 1  # in the brain pile, and at risk
        by_feet = np.convolve(by_feet, ways)[: HAND + 1]
    return prod([int(by_feet.sum()), rules.shotguns, len(Bus) if rules.bus else 1])


def _service_worker(files: Files) -> bytes:
    """Its text changes whenever any file does, which is how a browser learns of a new version."""
    source = (WEB / SERVICE_WORKER).read_bytes()
    digest = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]
    release = {"version": digest, "files": sorted(files)}
    return source.replace(b'{ version: "", files: [""] }', json.dumps(release).encode())
