"""A building's floors: labels for people, indexes and levels for the lift."""

from collections import Counter
from itertools import accumulate

from lift_model.errors import BadInput
from lift_model.sections import Layout
from lift_model.tables import label_text

DEFAULT_SENSOR_M = 0.2


class Floors:
    def __init__(self, layout: Layout) -> None:
        given = layout.floors
        self.labels = tuple(map(str, range(given)) if isinstance(given, int) else given)
        self.count = len(self.labels)
        self._indexes = {label.casefold(): index for index, label in enumerate(self.labels)}
        if len(self._indexes) < self.count:
            [(repeated, _)] = Counter(map(str.casefold, self.labels)).most_common(1)
            raise BadInput(f'building.floors has "{self.labels[self._indexes[repeated]]}" twice.')

        heights = layout.floor_height_m
        self.gaps_m = tuple(heights if isinstance(heights, list) else [heights] * (self.count - 1))
        if len(self.gaps_m) != self.count - 1:
            raise BadInput(
                f"building.floor_height_m has {len(self.gaps_m)} heights, "
                f"but {self.count} floors have {self.count - 1} gaps."
            )
        self.levels_m = tuple(round(level, 9) for level in accumulate(self.gaps_m, initial=0.0))
        self.mean_gap_m = self.levels_m[-1] / len(self.gaps_m)

        # A model lift's floors are closer together than a real sensor is long.
        self.sensor_length_m = layout.sensor_length_m or min(DEFAULT_SENSOR_M, min(self.gaps_m) / 4)
        if self.sensor_length_m >= min(self.gaps_m):
            raise BadInput(
                f"building.sensor_length_m is {self.sensor_length_m}, so the sensors of floors "
                f"{min(self.gaps_m)} m apart would overlap."
            )

    def index(self, label: object, what: str = "the floor") -> int:
        """The floor with this label. `what` names the key or column if there is none."""
        text = label_text(label)
        try:
            return self._indexes[text.casefold()]
        except KeyError:
            raise BadInput(f'{what} is "{text}", but the floors are {self}.') from None

    def select(self, labels: list[str], what: str) -> tuple[int, ...]:
        """The floors in a list of labels and ranges such as "10..19", from the bottom up."""
        chosen: set[int] = set()
        for label in labels:
            ends = [label] if label.casefold() in self._indexes else label.split("..", 1)
            indexes = [self.index(end, what) for end in ends]
            chosen.update(range(min(indexes), max(indexes) + 1))
        return tuple(sorted(chosen))

    def __str__(self) -> str:
        if self.count <= 8:
            return ", ".join(self.labels)
        return f"{', '.join(self.labels[:3])} ... {self.labels[-1]}"
