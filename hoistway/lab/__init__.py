"""Other people's controllers: a plant on the TTK4145 protocol, and benches to test them."""

from hoistway.lab.listener import plant_link
from hoistway.lab.plant import make_plant

__all__ = ["make_plant", "plant_link"]
