"""A comparison whose true difference can be worked out by hand."""

from hoistway.studies.comparison import compare
from hoistway.studies.intervals import covers
from lift_model.building import Building

# People come hours apart, so each finds the car at home and rides alone to one of ten floors.
# At one second more a floor, the mean ride of 5.5 floors takes 5.5 s more.
TRUE_DIFFERENCE_S = 5.5
QUICK = {
    "building": {"floors": 11},
    "motion": {"per_floor_s": 1},
    "control": {"dispatcher": "collective", "return_home_after_s": 0},
    "traffic": {"per_hour": 0.01, "minutes": 120_000, "mix": {"incoming": 1}},
}


def coverage(studies, runs=4):
    """The share of independent studies whose interval holds the true difference."""
    quick = Building(QUICK)
    both = [quick, quick.changed({"motion.per_floor_s": 2})]
    found = (compare(both, runs=runs, seed=runs * n, workers=1) for n in range(studies))
    changes = (study["differences"][0]["destination_s"] for study in found)
    return sum(covers(change, TRUE_DIFFERENCE_S) for change in changes) / studies
