"""Sends a message through Apprise. That happens in a child process, whose sockets are guarded and whose log is off."""

import json
import logging
import re
import socket
import subprocess
import sys
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit
from urllib.request import getproxies

from topiccrawl.policy.networks import is_allowed

SECONDS = 60
LONGEST = 20_000  # bytes of a message, also where the service takes more
# Apprise's plugins that only talk to the network. Others run programs, or reach the machine's own services.
NETWORK_SERVICES = frozenset(
    """custom_json custom_form custom_xml email dingtalk feishu lark wecombot slack discord telegram workflows ntfy
    gotify bark serverchan pushplus pushover mattermost rocketchat google_chat""".split()  # noqa: SIM905
)
_NAMES_A_FILE = re.compile(r"template|pgp|file|cert|attach|store", re.IGNORECASE)
_INWARD = "its address is not public"


class Note(NamedTuple):
    """A message in plain text. As many `blocks` follow the `lead` as fit."""

    title: str
    lead: str
    blocks: list[str]
    total: int = 0  # of blocks, also of those that are left out already
    more: str = ""  # says how many do not fit, with {count}


def service_of(url: str, *, network_only: bool = False) -> str | None:
    """The name of the service that a URL stands for. None if it is no Apprise URL, or one that is not admitted."""
    from apprise import Apprise

    if network_only and any(
        _NAMES_A_FILE.search(name) for name, _ in parse_qsl(url.partition("?")[2].replace(";", "&"))
    ):
        return None
    logging.getLogger("apprise").disabled = True  # it quotes the URL
    plugin = Apprise.instantiate(url)
    if plugin is None or (network_only and type(plugin).__module__.split(".")[2] not in NETWORK_SERVICES):
        return None
    return str(plugin.service_name)


def send(url: str, note: Note, reach: str = "any") -> str:
    """Returns why the message was not sent, in words that hold no secret. Empty if it was sent."""
    try:
        child = subprocess.run(
            [
                sys.executable,
                "-P",
                "-c",
                f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _main; _main()",
            ],
            input=json.dumps([url, note, reach]).encode(),
            capture_output=True,
            timeout=SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"the service did not answer in {SECONDS} s"
    return "the sender failed" if child.returncode else child.stdout.decode().strip()


def fitted(note: Note, size: int) -> str:
    """The message's text, in up to `size` bytes."""
    for count in range(len(note.blocks), -1, -1):
        more = note.more.format(count=note.total - count) if count < note.total else ""
        if len((text := "\n\n".join(filter(None, (note.lead, *note.blocks[:count], more)))).encode()) <= size:
            break
    return text.encode()[:size].decode(errors="ignore")


def _guard_sockets(host: str, *, allow_private: bool) -> list[str]:
    """Refuses each later connection to an inward address, and returns the list in which those are noted."""
    refused: list[str] = []
    proxies: set[tuple[Any, ...]] = set()

    def check(host: str) -> None:
        address = ip_address(host.partition("%")[0])
        if not is_allowed(address, [address] * allow_private, ()):
            refused.append(host)
            raise PermissionError(_INWARD)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("socket.connect", "socket.sendto") and tuple(arguments[1][:2]) not in proxies:
            check(arguments[1][0])

    for proxy in (urlsplit(url if "://" in url else f"//{url}") for name, url in getproxies().items() if name != "no"):
        with suppress(OSError, ValueError):
            proxies.update(found[4][:2] for found in socket.getaddrinfo(proxy.hostname, proxy.port or 80))
    with suppress(OSError, UnicodeError):  # a proxy connects for us; and for many services, the host is a token
        for found in socket.getaddrinfo(host, None) if proxies else ():
            check(str(found[4][0]))
    sys.addaudithook(audit)
    return refused


def _send_here(url: str, note: Note, reach: str) -> str:
    from apprise import Apprise, NotifyFormat
    from apprise.conversion import convert_between

    if (plugin := Apprise.instantiate(url)) is None:
        return "it is no Apprise URL"
    refused = [] if reach == "any" else _guard_sockets(plugin.host or "", allow_private=reach == "private")
    plugin.redirects = plugin.redirects and reach == "any"  # a proxy would follow one unseen
    formats = plugin.notify_format if isinstance(plugin.notify_format, tuple) else (plugin.notify_format,)
    sent_as = NotifyFormat.TEXT if NotifyFormat.TEXT in formats else formats[0]
    room = size = min(plugin.body_maxlen, LONGEST) - (0 if plugin.title_maxlen else len(note.title.encode()) + 2)
    while len(convert_between(NotifyFormat.TEXT, sent_as, body := fitted(note, size)).encode()) > room > 0:
        size = size * 9 // 10
    if not refused and Apprise(plugin).notify(body=body, title=note.title, body_format=NotifyFormat.TEXT):
        return ""
    return _INWARD if refused else f"{plugin.service_name} could not be reached, or refused it"


def _main() -> None:
    logging.disable()
    url, note, reach = json.load(sys.stdin)
    sys.stdout.buffer.write(_send_here(url, Note(*note), reach).encode())
