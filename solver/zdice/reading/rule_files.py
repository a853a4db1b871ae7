"""Rule-set files: the built-in ones, and users' own. The format is described in docs/rules.md.

It must stay light: a warm `zdice ask` loads it.
"""

import os
import shlex
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from zdice.checked import checked
from zdice.errors import InputError, quoted, unknown
from zdice.phrases import harmless
from zdice.rules.dice import Die, Face, read_bus_face, read_face, squeezed
from zdice.rules.ruleset import HIGHEST_TARGET, MOST_DICE, MOST_SHOTGUNS, MOST_SIDES, OPTIONS, READINGS, RuleSet, check

FORMAT = 1
BUILT_IN = ("base", "heroes", "santa", "sequel", "base-bus", "heroes-bus", "santa-bus", "sequel-bus")
LONGEST_FILE = 1000  # lines

# What each box, or each half of Double Feature, adds to the base game.
BOXES = {
    "base": (),
    "heroes": ("heroes",),
    "santa": ("santa",),
    "sequel": ("heroes", "santa"),
    "double-feature": ("heroes", "santa"),
    "bus": ("bus",),
    "school-bus": ("bus",),
}
_CUPS = {(): "base", ("heroes",): "heroes", ("santa",): "santa", ("heroes", "santa"): "sequel"}
_DEFAULTS = {"shotguns": 3, "target": 13} | {option: values[0] for option, values in OPTIONS.items()}
_KEYS = ("format", "name", "title", "aliases", "extends", *_DEFAULTS, "dice", "bus")
_DIE_KEYS = ("count", "faces", "aliases", "hero", "present", "drink")

Document = dict[str, Any]
T = TypeVar("T")


def models_folder() -> Path:
    """Inside the package when installed from a wheel; at the top of a checkout otherwise."""
    package = Path(__file__).parents[1]
    return package / "models" if (package / "models").is_dir() else package.parents[1] / "models"


@checked
def load_rules(source: str | os.PathLike[str] | RuleSet = "base", /, **settings: object) -> RuleSet:
    """A rule set by its name, the boxes that it needs or its file, with any settings changed.

    >>> import zdice
    >>> rules = zdice.load_rules("santa+bus", target=14)
    >>> rules.name, rules.target, rules.label
    ('santa-bus', 14, 'santa-bus with target=14')
    """
    if isinstance(source, RuleSet):
        if not settings:
            return source
        document, refill_is_given = to_document(source), source.refill_is_given
    elif name := built_in_name(str(source)) or (not os.path.isfile(source) and set_of_boxes(str(source))):
        document, refill_is_given = _merged(_lineage([name])) | {"name": name}, False
    elif os.path.lexists(source) or os.sep in str(source) or str(source).lower().endswith(".toml"):
        own = {"name": Path(source).stem} | _read_file(source)
        document, refill_is_given = _merged([*_lineage(_parents(own)), {"title": own["name"]}, own]), "refill" in own
    else:
        raise unknown("rule set", source, [*BUILT_IN, "bus", *(alias for name in BUILT_IN for alias in aliases(name))])
    changed = document
    for key, value in settings.items():
        changed = _merged([changed, _change(changed, key, value)])
    rules = from_document(changed)
    changes = _changes(rules, document, source.changes if isinstance(source, RuleSet) else ())
    return replace(rules, changes=changes, refill_is_given=refill_is_given or "refill" in settings)


def readings(rules: RuleSet) -> list[RuleSet]:
    """The rules under each reading of the refill, the printed one first, unless they say which refill is meant."""
    return [rules] if rules.refill_is_given else [load_rules(rules, refill=refill) for refill in READINGS]


def _changes(rules: RuleSet, before: Document, earlier: tuple[str, ...]) -> tuple[str, ...]:
    """How the rules differ from the built-in set of their name, or else from what their own file said."""
    if rules.name in BUILT_IN:
        before, earlier = _merged(_lineage([rules.name])), ()
    old, new = _as_settings(before), _as_settings(to_document(rules))
    gone = tuple(key.removesuffix("count") for key in old.keys() - new.keys() if key.endswith(".count"))
    changes = dict(change.rsplit("=", 1) for change in earlier)
    for key in old | new:
        nothing = "false" if key.endswith(_DIE_KEYS[3:]) and ".faces." not in key else "0"
        if old.get(key, nothing) != new.get(key, nothing) and (key.endswith(".count") or not key.startswith(gone)):
            changes[key] = new.get(key, nothing)
    return tuple(f"{key}={value}" for key, value in changes.items())


def _as_settings(document: Document) -> dict[str, str]:
    """All that affects play, as `--set` would spell it."""
    settings = {key: document.get(key, default) for key, default in _DEFAULTS.items()}
    for die in (_die(name, die) for name, die in document["dice"].items()):
        settings |= {f"dice.{die.name}.count": die.number}
        settings |= {f"dice.{die.name}.faces.{face}": sides for face, sides in die.faces}
        settings |= {f"dice.{die.name}.{key}": "true" for key in _DIE_KEYS[3:] if getattr(die, key)}
    settings |= {f"bus.{face}": n for face, n in _faces(document.get("bus") or {}, read_bus_face, "the bus").items()}
    return {key: str(value) for key, value in settings.items()}


def _change(document: Document, key: str, value: object) -> Document:
    """One setting as a document. A die's faces and the bus are replaced whole, so one face brings the others along."""
    *path, last = key.split(".")
    change: Document = {last if path else last.replace("-", "_"): value}
    if path == ["bus"] or (len(path) == 3 and path[::2] == ["dice", "faces"]):
        dice = {squeezed(name): die for name, die in document.get("dice", {}).items()}
        faces = document.get("bus") if path == ["bus"] else dice.get(squeezed(path[1]), {}).get("faces")
        read: Callable[[str], object] = read_bus_face if path == ["bus"] else read_face
        change = {str(face): sides for face, sides in _faces(faces or {}, read, key).items()} | {str(read(last)): value}
    for step in reversed(path):
        change = {step: change}
    return change


def read_settings(settings: Iterable[str]) -> dict[str, object]:
    """`["refill=never", "target=14"]` as keyword arguments for `load_rules`."""
    changes: dict[str, object] = {}
    for setting in settings:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"the setting {quoted(setting)} has no value; write it like refill=never")
        if key in ("format", "extends"):
            raise InputError(f"{key} belongs in a rule-set file, and cannot be set")
        try:
            changes[key] = tomllib.loads(f"value = {value}")["value"]
        except (ValueError, RecursionError):
            changes[key] = value
    return changes


def as_options(rules: RuleSet) -> str:
    """`--rules base --set target=14`. A set that is not built in does not know its file, so the user has to say."""
    source = rules.name if rules.name in BUILT_IN else "YOUR-RULES"
    return shlex.join(["--rules", source, *(word for change in rules.changes for word in ("--set", change))])


def aliases(name: str) -> list[str]:
    return list(_built_in(name).get("aliases", []))


def built_in_name(word: str) -> str | None:
    word = word.strip().lower().replace("_", "-")
    return word if word in BUILT_IN else next((name for name in BUILT_IN if word in aliases(name)), None)


def set_of_boxes(text: str) -> str | None:
    """The built-in set that is played with these boxes: `base-bus` for `bus`, `santa-bus` for `santa+bus`."""
    boxes = ["-".join(box.replace("_", " ").split()) for box in text.lower().split("+")]
    if not set(boxes) <= set(BOXES):
        return None
    added = {part for box in boxes for part in BOXES[box]}
    cup = _CUPS[tuple(sorted(added - {"bus"}))]
    return f"{cup}-bus" if "bus" in added else cup


@cache
def _built_in(name: str) -> Document:
    return tomllib.loads((models_folder() / f"{name}.toml").read_text("utf-8"))


def _parents(document: Document) -> list[str]:
    names = []
    for word in _words(document, "extends"):
        if not (name := built_in_name(word) or set_of_boxes(word)):
            raise unknown("built-in rule set", word, BUILT_IN)
        names.append(name)
    return names


def _lineage(names: list[str]) -> list[Document]:
    """The built-in files behind `names`, each once, and after those that it extends."""
    documents: list[Document] = []
    for name in names:
        documents += [
            document
            for document in [*_lineage(_parents(_built_in(name))), _built_in(name)]
            if document not in documents
        ]
    return documents


def _merged(documents: list[Document]) -> Document:
    """Later documents override earlier ones. Dice merge key by key; a die's faces and the bus are replaced whole."""
    merged: Document = {}
    for document in documents:
        dice = dict(merged.get("dice", {}))
        for name, die in _table(document.get("dice", {}), "dice").items():
            name = next((known for known in dice if squeezed(known) == squeezed(name)), name)
            dice[name] = dice.get(name, {}) | _table(die, f"dice.{quoted(name)}")
        merged |= document | {"dice": dice}
    return merged


def _read_file(path: str | os.PathLike[str]) -> Document:
    from zdice.reading.lines import read_lines

    lines = list(islice(read_lines(path, tidy=False), LONGEST_FILE + 1))
    if len(lines) > LONGEST_FILE:
        raise InputError(f"{path} is longer than the limit of {LONGEST_FILE:,} lines for a rule set")
    try:
        document = tomllib.loads(
            "\n".join("" if line.startswith("```") else line for line in lines)
        )  # as pasted from a page
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    _known_keys(document, _KEYS, "key")
    if "format" not in document:
        raise InputError(f"{path} must begin with the line: format = {FORMAT}")
    if str(document["format"]) != str(FORMAT):
        raise InputError(f"{path} has format {quoted(document['format'])}, and this zdice reads format {FORMAT}")
    return document


def from_document(document: Document) -> RuleSet:
    """The rule set that a complete document describes."""
    _known_keys(document, _KEYS, "key")
    document = _DEFAULTS | document
    for option, values in OPTIONS.items():
        if document[option] not in values:
            raise unknown(f"{option} option", document[option], values)
    dice = [_die(name, die) for name, die in document["dice"].items()]
    bus = _faces(document.get("bus") or {}, read_bus_face, "the bus")
    rules = RuleSet(
        name=_text(document["name"], "name"),
        title=_text(document["title"], "title"),
        dice=tuple(die for die in dice if die.number),
        bus=tuple(sorted(bus.items(), key=lambda item: str(item[0]))),
        shotguns=_whole(document["shotguns"], "shotguns", 1, MOST_SHOTGUNS),
        target=_whole(document["target"], "target", 1, HIGHEST_TARGET),
        **{option: document[option] for option in OPTIONS},
    )
    check(rules)
    return rules


def to_document(rules: RuleSet) -> Document:
    """The complete document that describes `rules`."""
    dice = {
        die.name: {"count": die.number, "faces": {str(face): sides for face, sides in die.faces}}
        | {key: getattr(die, key) for key in _DIE_KEYS[2:] if getattr(die, key)}
        for die in rules.dice
    }
    document = {"format": FORMAT} | {key: getattr(rules, key) for key in ("name", "title", *_DEFAULTS)} | {"dice": dice}
    return document | ({"bus": {str(face): sides for face, sides in rules.bus}} if rules.bus else {})


def _die(name: str, document: Document) -> Die:
    where = f"the die {quoted(name)}"
    if not squeezed(_text(name, "a die's name")) or name.strip()[0].isdigit() or "," in name:
        raise InputError(f"{where} needs a name that has no comma and does not begin with a digit")
    _known_keys(document, _DIE_KEYS, f"key of {where}:")
    if missing := [key for key in ("count", "faces") if key not in document]:
        raise InputError(f"{where} is new to the set, so it needs {' and '.join(missing)}")
    faces = _faces(document["faces"], read_face, where)
    if not faces:
        raise InputError(f"{where} has no faces")
    flags = {key: document.get(key, False) for key in _DIE_KEYS[3:]}
    for key, flag in flags.items():
        if not isinstance(flag, bool):
            raise InputError(f"{key} of {where} must be true or false, not {quoted(flag)}")
    count = _whole(document["count"], f"the count of {where}", 0, MOST_DICE)
    return Die(name, count, tuple((f, faces[f]) for f in Face if f in faces), _words(document, "aliases"), **flags)


def _faces(value: object, read: Callable[[str], T], where: str) -> dict[T, int]:
    """Faces from a table of counts, or from a list with a word for each side."""
    pairs = [(word, 1) for word in value] if isinstance(value, list) else _table(value, f"faces of {where}").items()
    faces: dict[T, int] = {}
    for word, sides in pairs:
        face = read(str(word))
        if _whole(sides, f"the number of {quoted(word)} faces on {where}", 0, MOST_SIDES):
            faces[face] = faces.get(face, 0) + sides
    if sum(faces.values()) > MOST_SIDES:
        raise InputError(f"{where} has more faces than the limit of {MOST_SIDES}")
    return faces


def _known_keys(document: Mapping[str, object], keys: tuple[str, ...], what: str) -> None:
    for key in document:
        if key in _KEYS and key not in keys:
            raise InputError(f"{key} belongs at the top of the file, before the first [section]")
        if key not in keys:
            raise unknown(what, key, keys)


def _table(value: object, where: str) -> Document:
    if not isinstance(value, dict):
        raise InputError(f"{where} must be a table, not {quoted(value)}")
    return value


def _words(document: Document, key: str) -> tuple[str, ...]:
    value = document.get(key, ())
    return tuple(_text(word, key) for word in (value if isinstance(value, list | tuple) else [value]))


def _text(value: object, where: str) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= 80 or harmless(value) != value:
        raise InputError(f"{where} must be 1 to 80 characters, with no control codes, not {quoted(value)}")
    return value


def _whole(value: object, where: str, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or value not in range(least, most + 1):
        raise InputError(f"{where} must be a whole number from {least} to {most}, not {quoted(value)}")
    return int(value)
