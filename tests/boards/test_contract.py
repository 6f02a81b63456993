import pytest

from tests.boards.bench import Bench
from tests.boards.rigs import rig
from tests.firmware_bridge.contract import EquipmentContract


class TestBoards(EquipmentContract):
    @pytest.fixture(params=["nano-relays", "mega-stepper", "pi"])
    def bench(self, request):
        return Bench(rig(request.param))
