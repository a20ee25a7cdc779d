"""Start the dashboard from any folder, for this computer or for a room."""

import errno
import ipaddress
import socket
import threading
import webbrowser
from collections.abc import Iterable

import psutil
from streamlit import net_util
from streamlit.web import cli

from uncertainty.dashboard.memory import keep_memory_level
from uncertainty.dashboard.warming import start_warming
from uncertainty.errors import InputError
from uncertainty.locations import SITE

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
USUAL_PORTS = range(8501, 8601)
CLASSROOM_UPLOAD_MB = 10


def interface_addresses() -> list[str]:
    """This computer's IPv4 addresses, from its own network interfaces that are up."""
    states = psutil.net_if_stats()
    return [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for entry in entries
        if entry.family == socket.AF_INET
    ]


def announcement(address: str, port: int, interfaces: Iterable[str], *, classroom: bool) -> str:
    """Where the dashboard is, and who can reach it."""
    lines = [f"Uncertainty Maps is at {_url(address, port)} (Ctrl+C stops it)."]
    if not classroom:
        return lines[0]
    hosts = [address] if address != EVERYWHERE else list(filter(_can_be_shared, interfaces))
    lines += [f"Share with the class: http://{host}:{port}/" for host in hosts]
    if not hosts:
        lines.append("This computer is on no network, so there is no address to share.")
    lines.append("Anyone who can reach this port can use it: there is no login and no encryption.")
    return "\n".join(lines)


def _can_be_shared(host: str) -> bool:
    address = ipaddress.ip_address(host)
    return not (address.is_loopback or address.is_link_local)


def _url(address: str, port: int) -> str:
    return f"http://{LOOPBACK if address == EVERYWHERE else address}:{port}/"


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
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot listen on {address}:{port}: {error.strerror}.") from error
        else:
            return port
    raise InputError(f"Port {port} is in use: choose another with --port.")


def _open_when_ready(address: str, port: int) -> None:
    host, pause = LOOPBACK if address == EVERYWHERE else address, threading.Event()
    while not pause.wait(0.1):
        with socket.socket() as client:
            if client.connect_ex((host, port)) == 0:
                break
    webbrowser.open(_url(address, port))


def launch(port: int | None, address: str | None, *, classroom: bool, open_browser: bool) -> None:
    """Serve until interrupted."""
    if address and not classroom:
        raise InputError("--address needs --classroom, since it lets other computers connect.")
    address = address or (EVERYWHERE if classroom else LOOPBACK)
    port = _free_port(address, [port] if port else USUAL_PORTS)
    # To vet a foreign origin, Streamlit would ask outside servers for this computer's addresses.
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
    print(announcement(address, port, interface_addresses(), classroom=classroom), flush=True)
    start_warming(with_lessons=classroom)
    if classroom:
        keep_memory_level()
    if open_browser:
        threading.Thread(target=_open_when_ready, args=(address, port), daemon=True).start()
    flags = server_flags(address, port, classroom=classroom)
    arguments = [f"--{name}={str(value).lower()}" for name, value in flags.items()]
    cli.main(["run", str(SITE / "app.py"), *arguments], prog_name="streamlit")
