"""The page's texts, which the daemon translates, since it has read the catalogues."""

import asyncio
import functools
import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from aiohttp import web

from funfair.daemon.client.line import complaint, connect
from funfair.daemon.panel.files import FILES, PATIENCE_SECONDS
from funfair.games.engine.lobby import names

_IN_A_SCRIPT = re.compile(r'\b(?:say|phrase)\(\s*("(?:[^"\\]|\\.)+")')
_IN_MARKUP = re.compile(r'(?<=>)[^<>]+(?=<)|(?<=aria-label=")[^"]+|(?<=placeholder=")[^"]+')
_NOT_SHOWN = re.compile(r"(?<=<!--).*?(?=-->)|(?<=<noscript>).*?(?=</noscript>)", re.DOTALL)


def messages_in(path: Path) -> Iterator[str]:
    source = path.read_text("utf-8")
    if path.suffix == ".js":
        code = re.sub(r"(?m)^\s*(//|/\*\*).*", "", source)
        yield from map(json.loads, _IN_A_SCRIPT.findall(code))
    elif path.suffix == ".html":
        texts = (" ".join(text.split()) for text in _IN_MARKUP.findall(_NOT_SHOWN.sub("", source)))
        yield from (text for text in texts if re.search("[A-Za-z]{2}", text) and text != "Funfair")


@functools.cache
def messages() -> list[str]:
    own = {message for path in FILES.values() for message in messages_in(path)}
    return sorted({*own, *names.COLOURS, *names.DEVICES})


async def translations(socket: Path, texts: list[str], language: str | None) -> dict[str, Any]:
    """What `Translate` gives. With no language, it is in the cabinet's present one."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS), connect(socket) as line:
            reply = await line.call("control.Translate", {"texts": texts, "language": language})
    except OSError as error:
        raise web.HTTPServiceUnavailable(text="The daemon does not answer.\n") from error
    if why := complaint(reply):
        raise web.HTTPNotFound(text=f"{why}\n")
    return dict(reply["parameters"])


async def translated_markup(socket: Path, markup: str) -> str:
    """For a page that has no script. It stays English if the daemon does not answer."""
    try:
        words = await translations(socket, _IN_MARKUP.findall(markup), None)
    except web.HTTPError:
        return markup
    texts, language = words["texts"], words["language"].replace("_", "-")
    markup = _IN_MARKUP.sub(lambda found: html.escape(texts.get(found[0], found[0])), markup)
    return markup.replace('<html lang="en">', f'<html lang="{language}">')
