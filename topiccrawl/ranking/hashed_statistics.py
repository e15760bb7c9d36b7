"""Hashed statistics: the mean result for each hashed key, in a fixed amount of memory."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Slots = NDArray[np.uint32]


class HashedStatistics:
    """For each slot, how many results it has had and their sum. Keys that hash alike share a slot.

    Slot 0 stands for "no key" and stays empty.
    """

    def __init__(self, name: str, size: int, most_drained: int) -> None:
        self.name, self.size = name, size
        self.count = self.most = 0.0  # of what `add_each` and `absorb` have counted: in all, and in the fullest slot
        self._most_drained = most_drained
        self._totals = np.zeros((2, size), np.float32)
        self._undrained = np.zeros((2, size), np.float32)

    def slots(self, hashes: Slots) -> Slots:
        return hashes % np.uint32(self.size - 1) + np.uint32(1)

    def add(self, slots: Slots, result: float, weight: float = 1.0) -> None:
        """Counts the result once for each different slot."""
        places = slots[slots > 0].astype(np.intp)  # or each indexing would convert them
        for table in (self._totals, self._undrained):
            table[0][places] += weight
            if result:
                table[1][places] += result

    def add_each(self, slots: Slots, results: Floats) -> None:
        """Counts a result for each slot, also where a slot is repeated."""
        for table in (self._totals, self._undrained):
            np.add.at(table[0], slots, np.float32(1))
            np.add.at(table[1], slots, results)
            table[:, 0] = 0
        self.count += len(slots)
        self.most = float(self.counts(slots).max(initial=self.most))

    def totals(self, slots: Slots) -> Floats:
        """The slots' counts, and their sums."""
        totals: Floats = self._totals.take(slots, axis=1)
        return totals

    def counts(self, slots: Slots) -> Floats:
        counts: Floats = self._totals[0].take(slots)
        return counts

    def lift(self, slots: Slots, usual: float | Floats, doubt: float) -> Floats:
        """How far each slot's mean is above the usual result, as if it had also had `doubt` usual results."""
        counts, sums = self._totals.take(slots, axis=1)
        lift: Floats = (sums - counts * usual) / (counts + doubt)
        return lift

    def drain(self, usual: float) -> dict[str, float]:
        """The increments that differ most from the usual result. The others wait for a later call."""
        slots = np.flatnonzero(self._undrained[0] > 0)
        if len(slots) > self._most_drained:
            counts, sums = self._undrained.take(slots, axis=1)
            surprise = np.abs(sums - counts * usual) / np.sqrt(counts)
            slots = slots[np.argpartition(-surprise, self._most_drained)[: self._most_drained]]
        increments = {
            f"{self.name}:{row}:{slot}": value
            for row, values in enumerate(self._undrained[:, slots].tolist())
            for slot, value in zip(slots.tolist(), values, strict=True)
            if value
        }
        self._undrained[:, slots] = 0
        return increments

    def absorb(self, key: str, value: float) -> None:
        """Adds one counter; the key is what follows the name in `drain`'s."""
        row, slot = key.split(":")
        self._totals[int(row), int(slot)] += value
        if row == "0":
            self.count += value
            self.most = max(self.most, float(self._totals[0, int(slot)]))
