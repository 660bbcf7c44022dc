"""Who may use the panel. It can run a pump, so no other site's page may reach it."""

import hashlib
import hmac
from collections.abc import Awaitable, Callable

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from funfair.daemon.panel.address import LOCAL_NAMES, Door
from funfair.daemon.panel.files import FILES
from funfair.games.kit import phrase

COOKIE_SECONDS = 365 * 24 * 3600
NEEDED_TO_SIGN_IN = ("/base.css", "/icon.svg")
WRONG = phrase("That is not the token. Try again.")
CHANGED = phrase("The token has changed. Enter the new one.")
HEADERS = {
    # Trusted types make the browser refuse any text that a script would insert as markup.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def gate(door: Door, translated: Callable[[str], Awaitable[str]]) -> Middleware:
    cookie = f"funfair-{door.port}"  # a browser shares its cookies between a host's ports
    wanted = _digest(door.token or "")
    # A phone's keyboard, or a careless copy, adds a space.
    typed = _digest((door.token or "").strip())

    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise web.HTTPForbidden(text="Another site's page may not use this panel.\n")
        if door.token is None:
            # A site can point its own name at 127.0.0.1. With a token, it would lack the cookie.
            if _without_port(host) not in LOCAL_NAMES:
                raise web.HTTPForbidden(text=f"This panel answers only at {door.url}\n")
        elif "token" in request.query:
            # Right or wrong, a redirect takes it out of the address bar.
            if not hmac.compare_digest(_digest(request.query["token"].strip()), typed):
                raise web.HTTPSeeOther("/?refused")
            welcome = web.HTTPSeeOther("/")
            welcome.set_cookie(
                cookie, wanted, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax"
            )
            raise welcome
        elif request.path not in NEEDED_TO_SIGN_IN:
            shown = request.cookies.get(cookie, "")
            if not (shown.isascii() and hmac.compare_digest(shown, wanted)):
                why = WRONG if "refused" in request.query else CHANGED if shown else ""
                form = FILES["sign-in.html"].read_text("utf-8").replace("<!-- why -->", why)
                return web.Response(
                    text=await translated(form), status=401, content_type="text/html"
                )
        return await handler(request)

    return admit


async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    # A browser would ask for the icons again with each new card, and they would blink.
    is_picture = response.content_type == "image/svg+xml"
    response.headers["Cache-Control"] = "private, max-age=3600" if is_picture else "no-cache"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="surrogatepass")).hexdigest()


def _without_port(host: str) -> str:
    """Any port will do, since an SSH tunnel may change it."""
    name, colon, port = host.rpartition(":")
    return (name if colon and port.isdigit() else host).strip("[]")
