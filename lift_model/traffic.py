"""The `[traffic]` section of a building file."""

from typing import TYPE_CHECKING

from lift_model.tables import Table

if TYPE_CHECKING:
    from lift_model.building import Building


class Traffic(Table):
    def check(self, building: "Building") -> None:
        """Raise BadInput, naming the key, for whatever does not fit the rest of the building."""
