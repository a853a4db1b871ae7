"""An engine that shares no code with ours, and has faults of its own."""

import random

SIDES = {"G": "BBBFFS", "Y": "BBFFSS", "R": "BFFSSS"}
FULL = list("GGGGGGYYYYRRR")


class Stranger:
    """It stops at two shotguns. `rows` are the rolls of its games, with the columns of a roll log."""

    def __init__(self, faults=(), seed=1):
        self.faults, self.chance = {*faults}, random.Random(seed)
        self.cup, self.pile, self.aside, self.turns = [], [], [], 0

    def rows(self, games, without=(), players=2):
        for game in range(games):
            totals, self.kept, seat = [0] * players, {}, 0
            while not self.is_over(totals, seat):
                *rolls, last = self.turn(seat)
                before = 0 if "bust wipes" in self.faults and last["action"] == "bust" else totals[seat]
                totals[seat] = before + last["score"] * (2 if "banked twice" in self.faults else 1)
                last["total"] = totals[seat]
                if "running total" in self.faults:
                    last["score"] = totals[seat]
                for row in (*rolls, last):
                    row |= {"game": game, "player": seat + 1}
                    yield {key: cell for key, cell in row.items() if key not in without}
                seat = (seat + 1) % players

    def is_over(self, totals, seat):
        if "lead of five" in self.faults:
            return seat == 0 and max(totals) - min(totals) >= 5
        target = 10 if "to ten" in self.faults else 13
        if "ends after seat 1" in self.faults:
            return seat == 1 and max(totals) >= target
        return seat == 0 and max(totals) >= target and totals.count(max(totals)) == 1

    def turn(self, seat):
        faults, self.turns = self.faults, self.turns + 1
        self.cup, self.pile, self.aside = self.cup if "cup kept" in faults and self.cup else list(FULL), [], []
        feet, brains, shotguns, rows = self.kept.get(seat, []), 0, 0, []
        while shotguns < 2:
            dice = [(die, self.chance.choice(SIDES[die])) for die in self.hand(feet)]
            feet, won, shot = ([die for die, face in dice if face == wanted] for wanted in "FBS")
            brains = len(won) + (0 if "last roll scores" in faults else brains)
            self.pile, self.aside, shotguns = self.pile + won, self.aside + shot, shotguns + len(shot)
            rows.append({"turn": self.turns, "roll": len(rows) + 1, "dice": dice, "action": "roll"})
        if faults & {"own feet", "own green feet"}:
            self.kept[seat] = [die for die in feet if die == "G" or "own feet" in faults]
        score = brains - shotguns if "shotguns cost" in faults else brains if shotguns < 3 else 0
        rows[-1] |= {"action": "stop" if shotguns < 3 else "bust", "score": score}
        return rows

    def hand(self, feet):
        faults = self.faults
        if "red feet dropped" in faults:
            feet = [die for die in feet if die != "R"]
        if "feet copied back" in faults:
            self.cup += feet
        if "feet back, late" in faults:  # as `feet-return`, but the refill comes first
            self.refill_below(3)
            self.cup, feet = self.cup + feet, []
        self.refill_below(7 if "very early" in faults else 99 if "brains back" in faults else 3 - len(feet))
        if "same die twice" in faults:
            places = [self.chance.randrange(len(self.cup)) for _ in range(3 - len(feet))]
            hand = feet + [self.cup[place] for place in places]
            self.cup = [die for place, die in enumerate(self.cup) if place not in places]
            return hand
        hand = list(feet)
        while len(hand) < 3:
            self.refill_below(3 if "mid-draw" in faults else 0)
            hand.append(self.cup.pop(self.chance.randrange(len(self.cup))))
        return hand

    def refill_below(self, size):
        if len(self.cup) < size:
            self.cup, self.pile = list(FULL) if "cup kept" in self.faults else self.cup + self.pile, []
