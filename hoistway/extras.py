"""Optional features, and how to add one that is missing."""

from importlib.util import find_spec

from lift_model.errors import BadInput


def require(extra: str, *modules: str) -> None:
    """Refuse, with the command that mends it, unless these modules of the extra are installed."""
    for module in modules:
        if find_spec(module) is None:
            raise BadInput(
                f"This needs {module}, from the {extra} extra. "
                f'In the Hoistway folder, run: pip install ".[{extra}]"'
            )
