"""Dice and their faces."""

import re
from enum import StrEnum
from typing import NamedTuple

from zdice.errors import unknown


class Face(StrEnum):
    BRAIN = "brain"
    DOUBLE_BRAIN = "double-brain"
    FEET = "feet"
    SHOTGUN = "shotgun"
    DOUBLE_SHOTGUN = "double-shotgun"
    HELMET = "helmet"
    DRINK = "drink"


BRAINS = {Face.BRAIN: 1, Face.DOUBLE_BRAIN: 2}
SHOTGUNS = {Face.SHOTGUN: 1, Face.DOUBLE_SHOTGUN: 2}
ITEMS = (Face.HELMET, Face.DRINK)


class Die(NamedTuple):
    """One kind of die in the cup."""

    name: str
    number: int
    faces: tuple[tuple[Face, int], ...]
    aliases: tuple[str, ...] = ()
    hero: bool = False
    present: bool = False  # its double brain is never rescued
    drink: bool = False  # with the drink, its feet are brains

    @property
    def sides(self) -> int:
        return sum(sides for _, sides in self.faces)

    def has(self, *faces: Face) -> bool:
        return any(face in faces for face, _ in self.faces)

    @property
    def own_brain(self) -> Face:
        """What its feet turn into at a Dead End or with the drink: two brains for the Hunk, one for the rest."""
        return Face.DOUBLE_BRAIN if self.has(Face.DOUBLE_BRAIN) and not self.has(Face.BRAIN) else Face.BRAIN


class Sign(StrEnum):
    STOP = "stop"
    YIELD = "yield"
    DEAD_END = "dead-end"
    RUN_OVER = "run-over"


class BusFace(NamedTuple):
    """A face of the bus die: tokens or a sign."""

    brains: int = 0
    shotguns: int = 0
    sign: Sign | None = None

    def __str__(self) -> str:
        tokens = ((self.brains, "brain"), (self.shotguns, "shotgun"))
        return self.sign or " + ".join(f"{n} {word}{'s' * (n > 1)}" for n, word in tokens if n)


_SYNONYMS = {
    Face.BRAIN: "brain brains b",
    Face.FEET: "feet foot footprint footprints footstep footsteps runner runners step steps walk walker escape f",
    Face.SHOTGUN: "shotgun shotguns shot shots blast blasts explosion s",
    Face.HELMET: "helmet footballhelmet",
    Face.DRINK: "drink energydrink",
}
FACE_WORDS = {word: face for face, words in _SYNONYMS.items() for word in words.split()}
FACE_WORDS |= {
    spelling: double
    for single, double in ((Face.BRAIN, Face.DOUBLE_BRAIN), (Face.SHOTGUN, Face.DOUBLE_SHOTGUN))
    for word in _SYNONYMS[single].split()
    for spelling in ("double" + word, "two" + word, "2" + word, word + "2", word + word)
} | {"present": Face.DOUBLE_BRAIN}


def squeezed(word: str) -> str:
    """A word without the case, spaces and hyphens that people vary."""
    return re.sub(r"[\s_+&-]+", "", word).casefold()


def read_face(word: str) -> Face:
    if face := FACE_WORDS.get(squeezed(word)):
        return face
    raise unknown("face", word, Face)


def read_bus_face(word: str) -> BusFace:
    """A bus face from `run-over`, `2 brains + 1 shotgun` or `2b1s`."""
    text = squeezed(word).replace("and", "").removesuffix("sign")
    for sign in Sign:
        if text == squeezed(sign):
            return BusFace(sign=sign)
    if found := re.fullmatch(r"(?:([1-9]?)(b(?:rains?)?))?(?:([1-9]?)(s(?:hot(?:gun)?s?)?))?", text):
        face = BusFace(int(found[1] or 1) if found[2] else 0, int(found[3] or 1) if found[4] else 0)
        if face.brains or face.shotguns:
            return face
    raise unknown("bus face", word, [*Sign, "1 brain", "2 brains + 1 shotgun"])
