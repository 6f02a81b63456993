"""Dispatchers by name. Each is imported only when it is chosen."""

from pkgutil import resolve_name

from controller.dispatch.base import Dispatcher
from controller.dispatch.checked import checked
from lift_model.building import Building, ZoneSpec
from lift_model.errors import BadInput, suggest

BUILT_IN = {
    "collective": "controller.dispatch.collective:Collective",
    "query": "controller.dispatch.query:Query",
    "eta": "controller.dispatch.eta:Eta",
    "forecast": "controller.dispatch.forecast:Forecast",
    "destination": "controller.dispatch.destination:Destination",
}


def make_dispatcher(building: Building, zone: ZoneSpec) -> Dispatcher:
    return _dispatcher_class(building)(building, zone)


def check_dispatcher(building: Building) -> None:
    """Refuse on loading a dispatcher that could not be made later."""
    if building.control.dispatcher not in BUILT_IN:
        _dispatcher_class(building)
    if building.control.query is not None:
        from controller.dispatch.query import check_query

        check_query(building)


def _dispatcher_class(building: Building) -> type[Dispatcher]:
    name = building.control.dispatcher
    where = f'{building.source}: control.dispatcher is "{name}"'
    if name not in BUILT_IN and ":" not in name:
        raise BadInput(
            f"{where}, which is unknown. {suggest(name, BUILT_IN)} "
            "Name one of your own as module:Class."
        )
    try:
        found = resolve_name(BUILT_IN.get(name, name))
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise BadInput(f"{where}, which cannot be loaded: {error}.") from None
    if not (isinstance(found, type) and issubclass(found, Dispatcher)):
        raise BadInput(f"{where}, which is not a subclass of hoistway.Dispatcher.")
    return found if name in BUILT_IN else checked(found)
