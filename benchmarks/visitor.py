"""A visitor who speaks Streamlit's protocol, since fifty browsers would starve the server."""

import asyncio
import hashlib
import json
import time
from dataclasses import dataclass, field
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import FileURLs
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.server import Server

ANSWER_SECONDS = 120
SPARE_PAYLOADS = 400


@dataclass
class Visitor:
    """It asks for payloads as the viewer does, and keeps a digest of each."""

    server: Server
    page: str
    query: str
    errors: list[str] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    html: str = ""  # All that the last whole run has written as such.
    _widgets: dict[str, Any] = field(default_factory=dict)
    _states: dict[str, WidgetState] = field(default_factory=dict)
    _pages: dict[str, str] = field(default_factory=dict)
    _viewer: tuple[str, str] = ("", "")
    _session: str = ""
    _socket: ClientConnection = field(init=False)

    async def arrive(self) -> None:
        """Open the link."""
        address = self.server.url.replace("http", "ws", 1) + "_stcore/stream"
        self._socket = await connect(
            address, max_size=None, proxy=None, open_timeout=ANSWER_SECONDS, ping_interval=None
        )
        await self._rerun()

    async def refresh(self) -> None:
        """Run the page again."""
        await self._rerun()

    async def leave(self) -> None:
        """Close the tab."""
        await self._socket.close()

    async def go_to(self, page: str) -> None:
        """Follow the navigation."""
        self.page, self.query, self.data, self._states = page, "", {}, {}
        await self._rerun()

    def choices(self, label: str) -> list[str]:
        """What a widget offers, or nothing if it is not shown."""
        return list(self._widgets[label].options) if label in self._widgets else []

    async def use(self, label: str, **value: Any) -> None:
        """Give a widget a value, in the field of `WidgetState` that its kind uses."""
        await self._rerun(WidgetState(id=self._widgets[label].id, **value))

    async def report(self, **changes: object) -> None:
        """What the viewer sends after a change inside it, or to ask for more payloads."""
        viewer_id, fragment = self._viewer
        edit = self.data["edit"] + bool(changes)
        report = {"have": [*self.digests], "changes": changes, "edit": edit}
        value = json.dumps({"report": report | {"turn": self.data["turn"]}})
        self._states[viewer_id] = WidgetState(id=viewer_id, json_value=value)
        await self._rerun(fragment=fragment)

    @property
    def has_shown_maps(self) -> bool:
        """Whether the maps at the slider's place have arrived."""
        scene = self.data["scene"]
        step = scene["axis"]["values"].index(scene["view"]["stop"])
        fields = (keys for row in scene["rows"] for keys in row["fields"].values())
        return all((k[step] if isinstance(k, list) else k) in self.digests for k in fields)

    @property
    def is_complete(self) -> bool:
        """Whether all payloads have arrived."""
        return all(key in self.digests for key in self.data["keys"])

    async def look_for(self, seconds: float) -> None:
        """Stay, while the other sizes come in."""
        end = time.monotonic() + seconds
        while not self.is_complete and time.monotonic() < end:
            await self.report()
        await asyncio.sleep(max(0.0, end - time.monotonic()))

    async def upload(self, content: bytes) -> None:
        """Drop a file on the Data page."""
        message = BackMsg()
        request = message.file_urls_request
        request.request_id, request.session_id = "upload", self._session
        request.file_names.append("table.csv")
        await self._socket.send(message.SerializeToString())
        while not (answer := await self._receive()).HasField("file_urls_response"):
            pass
        urls = answer.file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls, content)
        state = WidgetState(id=next(w.id for w in self._widgets.values() if "opener" in w.id))
        state.file_uploader_state_value.uploaded_file_info.add(
            name="table.csv", size=len(content), file_id=urls.file_id, file_urls=urls
        )
        await self._rerun(state)

    def _put(self, urls: FileURLs, content: bytes) -> None:
        with requests.Session() as session:
            session.trust_env = False
            session.get(f"{self.server.url}_stcore/health")
            headers = {"X-Xsrftoken": session.cookies["_streamlit_xsrf"]}
            url = self.server.url + urls.upload_url.lstrip("/")
            session.put(
                url, files={"file": ("table.csv", content)}, headers=headers
            ).raise_for_status()

    async def _receive(self) -> ForwardMsg:
        raw = await asyncio.wait_for(self._socket.recv(decode=False), ANSWER_SECONDS)
        message: ForwardMsg = ForwardMsg.FromString(raw)
        return message

    async def _rerun(self, *changed: WidgetState, fragment: str = "") -> None:
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.page_script_hash = self.page, self._pages.get(self.page, "")
        state.query_string, state.fragment_id = self.query, fragment
        state.widget_states.widgets.extend([*self._states.values(), *changed])
        if not fragment:
            self._widgets, self.html = {}, ""
        await self._socket.send(message.SerializeToString())
        while True:
            answer = await self._receive()
            self._take(answer)
            is_over = answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if answer.WhichOneof("type") == "script_finished" and is_over:
                return

    def _take(self, message: ForwardMsg) -> None:
        self._session = message.new_session.initialize.session_id or self._session
        self._pages |= {p.url_pathname: p.page_script_hash for p in message.navigation.app_pages}
        if message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        if not (kind := message.delta.new_element.WhichOneof("type")):
            return
        element = getattr(message.delta.new_element, kind)
        if kind == "exception" or (kind == "alert" and element.format == element.ERROR):
            self.errors.append(str(element))
        elif kind == "html":
            self.html += element.body
        elif kind == "bidi_component":
            if element.component_name == "viewer":
                self._viewer = element.id, message.delta.fragment_id
                self._take_payloads(json.loads(element.bytes))
        elif hasattr(element, "id") and hasattr(element, "label"):
            self._widgets[element.label] = element

    def _take_payloads(self, data: dict[str, Any]) -> None:
        for key, payload in data.pop("payloads").items():
            self.digests[key] = hashlib.sha1(json.dumps(payload).encode()).hexdigest()
            if "error" in payload:
                self.errors.append(payload["error"])
        self.data, wanted = data, set(data["keys"])
        for key in [key for key in self.digests if key not in wanted][:-SPARE_PAYLOADS]:
            del self.digests[key]
