"""One signal of every kind, and strategies for any."""

from enum import IntEnum
from typing import get_args

from hypothesis import strategies as st
from msgspec.structs import fields

from lift_model.signals import Input, Output


def _sample(kind):
    values = [
        list(f.type)[-1] if issubclass(f.type, IntEnum) else f.type(n - 1)
        for n, f in enumerate(fields(kind))
    ]
    return kind(*values)


EVERY_INPUT = [_sample(kind) for kind in get_args(Input)]
EVERY_OUTPUT = [_sample(kind) for kind in get_args(Output)]


def any_of(union):
    integers = st.integers(-(2**62), 2**62)
    return st.one_of(
        st.builds(
            kind, *(integers if f.type is int else st.from_type(f.type) for f in fields(kind))
        )
        for kind in get_args(union)
    )
