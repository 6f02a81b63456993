"""Traffic studies: how many lifts, and which control? Each returns what its `--json` prints."""

from typing import Any

Study = dict[str, Any]
Series = dict[str, Any]
"""What the runs of one design at one demand add up to."""
