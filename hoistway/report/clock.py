"""Times of day, as people read them."""


def clock_time(time_s: float, *, milliseconds: bool = False) -> str:
    """Such as 07:15:30. Hours run on past 24."""
    whole_s, rest_ms = divmod(round(time_s * 1000), 1000)
    text = f"{whole_s // 3600:02}:{whole_s // 60 % 60:02}:{whole_s % 60:02}"
    return f"{text}.{rest_ms:03}" if milliseconds else text
