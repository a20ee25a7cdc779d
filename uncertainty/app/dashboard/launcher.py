"""Start the dashboard from any folder, for this computer or for a room."""

import errno
import ipaddress
import re
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterable
from functools import partial

import psutil
from streamlit import config, net_util
from streamlit.runtime.pages_manager import PagesManager
from streamlit.web import cli

from uncertainty.app.dashboard.warming import start_warming
from uncertainty.app.workers.heap import keep_memory_level
from uncertainty.errors import InputError
from uncertainty.figures.locations import SITE

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
LOOPBACK_NAMES = ("localhost", LOOPBACK, "::1")
# What `launch` tells `prepare_server`, as arguments of app.py.
CLASSROOM, OPEN_BROWSER = "--classroom", "--open-browser"
USUAL_PORTS = range(8501, 8601)
CLASSROOM_UPLOAD_MB = 10
# Windows reserves whole ranges of ports, and refuses them as if for lack of rights.
_PORT_REFUSALS = {errno.EADDRINUSE: "in use", errno.EACCES: "reserved"}
_PLACE_OPTIONS = ("server.address", "server.port", "server.baseUrlPath")
# How Linux, macOS and Windows name the interfaces of containers, virtual machines, VPNs and Wi-Fi.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|lx[cd]|cni|podman|u?tun|tap|wg|ppp|zt|ipsec|cscotun|gpd)"
    r"|vmnet|vmware|vbox|virtual|vpn|tailscale|zerotier|wireguard|bluetooth",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless", re.IGNORECASE)


def interface_addresses() -> list[str]:
    """This computer's IPv4 addresses that are up, first those that phones are likely to reach.

    The default route would not tell: a VPN takes it, and so does a cable beside the hall's Wi-Fi.
    """
    states = psutil.net_if_stats()

    def doubts(name: str, address: str) -> tuple[bool, ...]:
        is_tunnel = "pointopoint" in states[name].flags
        # On a network that it has made for its own guests, a computer takes the first address.
        is_host = address.endswith(".1")
        return is_tunnel or bool(_VIRTUAL.search(name)), not _WIRELESS.search(name), is_host

    found = [
        (name, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for entry in entries
        if entry.family == socket.AF_INET
    ]
    return [address for _, address in sorted(found, key=lambda one: doubts(*one))]


def announcement(
    address: str, port: int, interfaces: Iterable[str], *, classroom: bool, base: str = ""
) -> str:
    lines = [f"Uncertainty Maps is at {_url(address, port, base)} (Ctrl+C stops it)."]
    if not classroom:
        return lines[0]
    shared = _shared_urls(address, port, interfaces, base)
    lines += [f"Share with the class: {url}" for url in shared]
    if not shared:
        lines.append("This computer is on no network, so there is no address to share.")
    lines.append("Anyone who can reach this port can use it: there is no login and no encryption.")
    return "\n".join(lines)


def _shared_urls(address: str, port: int, interfaces: Iterable[str], base: str) -> list[str]:
    hosts = [address] if address != EVERYWHERE else filter(_can_be_shared, interfaces)
    return [_url(host, port, base) for host in hosts]


def shared_addresses() -> list[str]:
    """Where other devices find the running server."""
    address, port, base = _listening()
    return _shared_urls(address, port, interface_addresses(), base)


def is_classroom() -> bool:
    return CLASSROOM in sys.argv


def _listening() -> tuple[str, int, str]:
    address, port, base = map(config.get_option, _PLACE_OPTIONS)
    return address or EVERYWHERE, port, base


def _can_be_shared(host: str) -> bool:
    address = ipaddress.ip_address(host)
    return not (address.is_loopback or address.is_link_local)


def _url(address: str, port: int, base: str) -> str:
    host = {EVERYWHERE: LOOPBACK, "::": "::1"}.get(address, address)
    scheme = "https" if config.get_option("server.sslCertFile") else "http"
    root = f"{scheme}://[{host}]" if ":" in host else f"{scheme}://{host}"
    return f"{root}:{port}/{base.strip('/')}".rstrip("/") + "/"


def server_flags(address: str, port: int, *, classroom: bool) -> dict[str, object]:
    """Streamlit's settings. As flags, they outrank a config file in the working folder."""
    return {
        "server.address": address,
        "server.port": port,
        "server.headless": True,
        "server.showEmailPrompt": False,
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
    } | (
        {"server.maxUploadSize": CLASSROOM_UPLOAD_MB, "client.showErrorDetails": "type"}
        if classroom
        else {}
    )


def _free_port(address: str, ports: Iterable[int]) -> int:
    for port in ports:
        try:
            socket.create_server((address, port)).close()
        except OSError as error:
            if error.errno not in _PORT_REFUSALS:
                raise InputError(f"Cannot listen on {address}:{port}: {error.strerror}.") from error
            state = _PORT_REFUSALS[error.errno]
        else:
            return port
    raise InputError(f"Port {port} is {state}: choose another with --port.")


def is_loopback(address: str) -> bool:
    return address in LOOPBACK_NAMES or address.startswith("127.")


def _accept_loopback_names_only(address: str) -> None:
    """Otherwise a web page could reach the server by pointing its own name at this computer."""
    if not config.get_option("server.allowedHosts"):
        config.set_option("server.allowedHosts", [*LOOPBACK_NAMES, address])


def prepare_server() -> None:
    """What every way to start needs, once the port is bound and before the first request."""
    # To vet a foreign origin, Streamlit would ask outside servers for this computer's addresses.
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
    # Its own search for pages would skip app.py on a deep link, and refuse a network drive's.
    PagesManager.uses_pages_directory = False
    (address, port, base), classroom = _listening(), is_classroom()
    # A classroom on loopback is behind a proxy, which passes on its own name.
    if is_loopback(address) and not classroom:
        guard = partial(_accept_loopback_names_only, address)
        guard()
        # Streamlit reads its settings anew whenever a config file changes.
        config.on_config_parsed(guard, force_connect=True)
    interfaces = interface_addresses()
    print(announcement(address, port, interfaces, classroom=classroom, base=base), flush=True)
    if OPEN_BROWSER in sys.argv or not config.get_option("server.headless"):
        url = _url(address, port, base)
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def launch(port: int | None, address: str | None, *, classroom: bool, open_browser: bool) -> None:
    if address and not classroom:
        raise InputError("--address needs --classroom, since it lets other computers connect.")
    address = address or (EVERYWHERE if classroom else LOOPBACK)
    port = _free_port(address, [port] if port else USUAL_PORTS)
    if classroom:
        keep_memory_level()  # Before any thread starts.
    start_warming(classroom=classroom)
    flags = server_flags(address, port, classroom=classroom)
    arguments = [f"--{name}={str(value).lower()}" for name, value in flags.items()]
    own = [CLASSROOM] * classroom + [OPEN_BROWSER] * open_browser
    # The server shuts down on these and then raises them again, which would count as a failure.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    cli.main(["run", str(SITE / "app.py"), *arguments, "--", *own], prog_name="streamlit")
