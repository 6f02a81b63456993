from hoistway.testing.runner import Outcome


def check_passed(verdict):
    story = "\n".join([verdict.source, verdict.reason, *verdict.timeline])
    assert verdict.outcome is Outcome.PASSED, story
