"""Who may use the panel. It can run a pump, so no other site's page may reach it."""

import hashlib
import hmac

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from funfair.daemon.panel.address import LOCAL_NAMES, Door
from funfair.daemon.panel.files import respond

COOKIE_SECONDS = 365 * 24 * 3600
NEEDED_TO_SIGN_IN = ("/base.css", "/icon.svg")
HEADERS = {
    # Trusted types make the browser refuse any text that a script would insert as markup.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def gate(door: Door) -> Middleware:
    cookie = f"funfair-{door.port}"  # a browser shares its cookies between a host's ports
    wanted = _digest(door.token or "")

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
        elif hmac.compare_digest(_digest(request.query.get("token", "")), wanted):
            welcome = web.HTTPSeeOther("/")  # which also takes the token out of the address bar
            welcome.set_cookie(
                cookie, wanted, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax"
            )
            raise welcome
        elif request.path not in NEEDED_TO_SIGN_IN:
            shown = request.cookies.get(cookie, "")
            if not (shown.isascii() and hmac.compare_digest(shown, wanted)):
                return respond("sign-in.html", status=401)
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
