"""Who may use the page. It can move a motor, so no other site and no other machine may."""

import re
import socket
from ipaddress import ip_address
from secrets import compare_digest, token_urlsafe

from aiohttp import web
from aiohttp.typedefs import Handler

from firmware_bridge.loopback import LOOPBACK
from lift_model.errors import BadInput

LEAST_TOKEN_LENGTH = 16


class Access:
    """Off loopback there is always a token: the one given, or else a new one."""

    def __init__(self, host: str | None = None, token: str | None = None) -> None:
        if token is not None and not (
            len(token) >= LEAST_TOKEN_LENGTH and re.fullmatch(r"[A-Za-z0-9_-]+", token)
        ):
            raise BadInput(
                f"The token needs at least {LEAST_TOKEN_LENGTH} characters, "
                "from letters, digits, - and _."
            )
        self.host = LOOPBACK if host is None else host
        self.is_local = _is_loopback(self.host)
        self._token = token or (None if self.is_local else token_urlsafe(18))

    def url(self, port: int) -> str:
        host = socket.gethostname() if self.host in ("", "0.0.0.0", "::") else self.host
        query = f"?token={self._token}" if self._token else ""
        return f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}"

    @web.middleware
    async def admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        # Another site can point a name of its own at loopback, and then counts as the same origin.
        if self.is_local and not _is_loopback(_name(host)):
            raise web.HTTPForbidden(text="The panel answers only to localhost.")
        own_origins = (None, f"http://{host}", f"https://{host}")
        if request.headers.get("Origin") not in own_origins:
            raise web.HTTPForbidden(text="Pages from other sites cannot use the panel.")
        if self._token is not None:
            self._check_token(request, self._token)
        return await handler(request)

    def _check_token(self, request: web.Request, token: str) -> None:
        # Cookies ignore ports, so each panel on a machine needs a name of its own.
        cookie = f"hoistway_{request.get_extra_info('sockname', ('', 0))[1]}"
        given = request.query.get("token", request.cookies.get(cookie, ""))
        if not (given.isascii() and compare_digest(given, token)):
            raise web.HTTPUnauthorized(
                text="Open the address that the panel printed, token and all."
            )
        if "token" in request.query and request.path == "/":
            onwards = web.HTTPFound("/")
            onwards.set_cookie(cookie, token, httponly=True, samesite="Lax")
            raise onwards


def _name(host_header: str) -> str:
    return re.sub(r":\d+$", "", host_header).strip("[]")


def _is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
