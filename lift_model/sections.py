"""The sections of a building file as users write them. `building` relates them to each other."""

from math import inf
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from lift_model.errors import BadInput
from lift_model.flight import Kinematics
from lift_model.tables import Label, Seconds, Table

MAX_FLOORS = 250
MAX_CARS = 64

Metres = Annotated[float, Field(ge=0.001, le=1000)]
Rate = Annotated[float, Field(ge=0.001, le=1000)]
Capacity = Annotated[float, Field(ge=0.001, le=1_000_000)]
People = Annotated[float, Field(ge=0, le=1_000_000)]
Timeout = Annotated[float, Field(ge=0.1, le=86_400)]


class Layout(Table):
    floors: (
        Annotated[int, Field(ge=2, le=MAX_FLOORS)]
        | Annotated[list[Label], Field(min_length=2, max_length=MAX_FLOORS)]
    )
    floor_height_m: Metres | list[Metres] = 3.5
    sensor_length_m: Metres | None = None
    entrances: list[Label] = []
    population: People | dict[Label, People] | None = None
    lanterns: bool = True


class Cars(Table):
    count: Annotated[int, Field(ge=1, le=MAX_CARS)] = 1
    capacity: Capacity = 8
    home_floor: Label | None = None


# Each pair gives one quantity in two ways, so a table that sets one side overrides the other too.
_EITHER_OR = (
    ("speed_m_s", "per_floor_s"),
    ("acceleration_m_s2", "accelerate_s"),
    ("deceleration_m_s2", "decelerate_s"),
)


class OneWayMotion(Table):
    speed_m_s: Rate | None = None
    acceleration_m_s2: Rate | None = None
    deceleration_m_s2: Rate | None = None
    jerk_m_s3: Rate | None = None
    start_delay_s: Seconds | None = None
    turn_s: Seconds | None = None
    per_floor_s: Annotated[float, Field(ge=0.01, le=600)] | None = None
    accelerate_s: Seconds | None = None
    decelerate_s: Seconds | None = None

    @model_validator(mode="after")
    def _give_each_quantity_once(self) -> Self:
        for physical, timed in _EITHER_OR:
            if getattr(self, physical) is not None and getattr(self, timed) is not None:
                raise BadInput(f"give {physical} or {timed}, not both")
        return self


class Motion(OneWayMotion):
    down: OneWayMotion = Field(default_factory=OneWayMotion)


def kinematics(tables: list[OneWayMotion], floor_height_m: float) -> Kinematics:
    """One motion model from either way of giving it. Later tables override earlier ones."""
    given: dict[str, float] = {}
    for table in tables:
        own = table.model_dump(exclude_none=True, exclude={"down"})
        overridden = {key for pair in _EITHER_OR if own.keys() & pair for key in pair}
        given = {key: value for key, value in given.items() if key not in overridden} | own
    if not given.keys() & {"speed_m_s", "per_floor_s"}:
        raise BadInput("motion needs speed_m_s or per_floor_s.")
    if not given.keys() & {"per_floor_s", "acceleration_m_s2", "accelerate_s"}:
        raise BadInput("motion.acceleration_m_s2 is missing.")
    speed = given.get("speed_m_s") or floor_height_m / given["per_floor_s"]

    def rate(physical: str, timed: str, default: float) -> float:
        if timed not in given:
            return given.get(physical, default)
        return speed / (2 * given[timed]) if given[timed] else inf

    acceleration = rate("acceleration_m_s2", "accelerate_s", inf)
    return Kinematics(
        speed,
        acceleration,
        rate("deceleration_m_s2", "decelerate_s", acceleration),
        given.get("jerk_m_s3", inf),
        given.get("start_delay_s", 0.0),
        given.get("turn_s", 0.0),
    )


class CarOverride(Table):
    """`[car.2]` or `[car.5-8]`: how those cars differ from the rest."""

    capacity: Capacity | None = None
    home_floor: Label | None = None
    floors: list[Label] | None = None
    motion: Motion = Field(default_factory=Motion)


class Doors(Table):
    open_s: Seconds = 2.0
    close_s: Seconds = 3.0
    dwell_s: Seconds = 3.0
    transfer_s: Seconds = 1.2
    simultaneous_transfers: Annotated[int, Field(ge=1, le=100)] = 1
    reopen_on_call: bool = True
    nudge: bool = True
    nudge_after_s: Timeout = 20.0


class Control(Table):
    dispatcher: str = "forecast"
    query: Annotated[str, Field(max_length=10_000)] | None = None
    trip_plan: Literal["dynamic", "locked"] = "dynamic"
    return_home_after_s: Annotated[float, Field(ge=0, le=86_400)] | None = None
    keypads: bool = False


class Safety(Table):
    lease_ms: Annotated[int, Field(ge=50, le=60_000)] = 200
    fire_floor: Label | None = None
    alternate_fire_floor: Label | None = None
    run_timeout_s: Timeout | None = None
    retry_stalled_after_s: Timeout | None = None
    stuck_button_s: Timeout = 30.0
