import tracemalloc
from itertools import pairwise
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge import frames
from firmware_bridge.frames import Decoder, Frame, decode, encode, encode_signal
from lift_model.signals import CarButton, Input, Output
from tests.firmware_bridge.samples import any_of

LINE = encode("in", [7, 0], [b"CB 0 2 1"])
FRAME = Frame("in", (7, 0), (CarButton(0, 2),))


def test_the_checksum_is_the_published_one():
    assert encode("123456789", []) == b"123456789*29B1\n"


def test_every_signal_has_a_code():
    assert set(frames.INPUTS.values()) == set(get_args(Input))
    assert set(frames.OUTPUTS.values()) == set(get_args(Output))


@given(st.lists(any_of(Input | Output), max_size=8))
def test_signals_come_back_with_their_types(signals):
    [frame] = Decoder().feed(encode("in", [1, 2], map(encode_signal, signals)))
    assert repr(frame.signals) == repr(tuple(signals))


def test_no_flipped_bit_goes_unnoticed():
    for bit in range(8 * len(LINE)):
        damaged = bytearray(LINE)
        damaged[bit // 8] ^= 1 << bit % 8
        assert Decoder().feed(bytes(damaged)) == []


def test_a_serial_monitors_line_ending_is_accepted():
    assert Decoder().feed(LINE.replace(b"\n", b"\r\n")) == [FRAME]


@pytest.mark.parametrize(
    "item", [b"ZZ 1", b"CB 0 2", b"CB 0 2 1 1", b"CB 0 2 9", b"FS 0 0 2", b"CB 0 x 1", b"", b"\xff"]
)
def test_a_bad_signal_in_a_good_line_is_skipped_and_the_rest_taken(item):
    line = encode("in", [7, 0], [item, b"CB 0 2 1"])
    assert decode(line[:-1]) == FRAME._replace(unread=(item,))


@given(st.binary(max_size=3000), st.lists(st.integers(0, 3100), max_size=10))
def test_a_line_after_any_noise_is_found_however_the_stream_is_cut(noise, cuts):
    stream, decoder = noise + b"\n" + LINE, Decoder()
    pieces = [stream[start:end] for start, end in pairwise([0, *sorted(cuts), len(stream)])]
    assert [frame for piece in pieces for frame in decoder.feed(piece)] == [FRAME]


@given(st.binary(max_size=60) | st.from_regex(rb"(in|CB|KS|[ ;*0-9-]){0,40}", fullmatch=True))
def test_any_bytes_with_a_right_checksum_are_read_or_refused(body):
    frame = decode(body + frames._checksum(body))
    assert frame is None or len(frame.signals) + len(frame.unread) == body.count(b";")


def test_a_line_is_too_long_at_the_same_length_whole_or_in_pieces():
    for length, frames_found in (frames.MAX_LINE, 1), (frames.MAX_LINE + 1, 0):
        line = encode("in", [7, 0], [b"x" * (length - len(encode("in", [7, 0], [b""])))])
        decoder = Decoder()
        assert len(Decoder().feed(line)) == frames_found
        assert len(decoder.feed(line[:-1]) + decoder.feed(b"\n")) == frames_found


def test_memory_is_bounded_under_an_endless_line_and_endless_new_signals():
    decoder = Decoder()
    tracemalloc.start()
    try:
        for _ in range(5000):
            decoder.feed(b"x" * 4096)
        for number in range(10_000):
            decoder.feed(encode("in", [1, 0], [b"LD 0 %d" % number, b"%d" % number * 200]))
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < 2_000_000  # of 30 MB fed
