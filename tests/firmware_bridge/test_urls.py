import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.urls import parse_url, parse_urls
from lift_model.errors import BadInput


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("COM3", ("serial", "", 0, None, "hoistway")),
        ("spy:///dev/ttyACM0", ("serial", "", 0, None, "hoistway")),
        ("socket://127.0.0.1:7000", ("socket", "127.0.0.1", 7000, None, "hoistway")),
        ("MQTT://localhost", ("mqtt", "localhost", 1883, None, "hoistway")),
        ("mqtts://a%40b@[::1]/lab/rig 2/", ("mqtts", "::1", 8883, "a@b", "lab/rig 2")),
        ("ttk4145://localhost", ("ttk4145", "localhost", 15657, None, "hoistway")),
    ],
)
def test_a_url_is_taken_apart(text, parts):
    assert parse_url(text)[1:] == parts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mqt://localhost", 'Did you mean "mqtt"'),
        ("socket://localhost", "HOST:PORT"),
        ("mqtt://localhost:99999", "up to 65535"),
        ("mqtt://:1883", "HOST:PORT"),
        ("mqtt://localhost/a/#", "prefix"),
        ("mqtt://localhost/+/b", "prefix"),
        ("serial", "/dev/ttyACM0"),
    ],
)
def test_a_bad_url_says_what_is_wrong(text, message):
    with pytest.raises(BadInput, match=message):
        parse_url(text)


@pytest.mark.parametrize("scheme", ["mqtt", "mqt"])
def test_a_password_in_a_url_is_refused_and_not_repeated(scheme):
    with pytest.raises(BadInput, match="HOISTWAY_MQTT_PASSWORD") as caught:
        parse_url(f"{scheme}://me:sw/ord@fish@localhost")
    assert "fish" not in str(caught.value)


def test_one_place_cannot_be_two_cars():
    assert len(parse_urls(["COM3", "COM4", "mqtt://localhost/a", "mqtt://localhost/b"])) == 4
    with pytest.raises(BadInput, match="twice"):
        parse_urls(["mqtt://localhost", "mqtt://localhost:1883/hoistway"])


@given(st.sampled_from(["", "mqtt://", "socket://", "mqtts://a@[", "mqtt://a:"]), st.text())
def test_any_text_is_a_url_or_bad_input(start, text):
    try:
        url = parse_url(start + text)
    except BadInput:
        return
    assert url.scheme == "serial" or (url.host and 0 < url.port < 65536)
