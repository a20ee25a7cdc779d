"""A visitor in Firefox, over WebDriver BiDi. Playwright needs commands that Firefox ESR lacks."""

import json
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.browser.driver import PATIENCE_MS

PREFERENCES = {
    # Those for automation would give all files one origin, which they lack for a student.
    "remote.prefs.recommended": False,
    # It looks up no name and takes no proxy, so it cannot call home.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    # No first-run pages, and no process that is started in advance.
    "browser.preonboarding.enabled": False,
    "browser.aboutwelcome.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "focusmanager.testmode": True,
    "ui.prefersReducedMotion": 1,
}
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "ArrowUp": "\ue013", "ArrowRight": "\ue014"}


def eventually(read, what):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := read()):
        assert time.monotonic() < deadline, f"Still not there: {what}"
        time.sleep(0.1)
    return found


class Firefox:
    """``errors`` are those of its pages' scripts."""

    def __init__(self, socket):
        self._socket, self._serial, self.errors = socket, 0, []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.getTree")["contexts"][0]["context"]
        size = {"width": 1366, "height": 768}
        self._send("browsingContext.setViewport", context=self._tab, viewport=size)

    def _send(self, method, **params):
        self._serial += 1
        self._socket.send(json.dumps({"id": self._serial, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE_MS / 1000))).get("id") is None:
            if message["params"]["type"] == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def value(self, code):
        """Of a JavaScript expression, in which ``$`` finds an element."""
        expression = f"JSON.stringify((($) => {code})((s) => document.querySelector(s)) ?? null)"
        target = {"context": self._tab}
        answer = self._send(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._send("input.performActions", context=self._tab, actions=[source])

    def until(self, code):
        return eventually(lambda: self.value(code), code)

    def complete(self):
        self.until("$('.viewer')?.dataset.complete === 'true'")

    def press(self, *keys):
        strokes = [(kind, KEYS.get(key, key)) for key in keys for kind in ("keyDown", "keyUp")]
        self._act("key", [{"type": kind, "value": value} for kind, value in strokes])

    def click(self, selector, *places):
        """Press at the first of ``places``, and let go at the last. They are shares of its size."""
        node = f"$({json.dumps(selector)})"
        self.until(f"{node}?.offsetHeight")
        self.value(f"{node}.scrollIntoView({{ block: 'center', behavior: 'instant' }})")
        box = self.value(f"{node}.getBoundingClientRect()")
        first, *others = (
            {
                "type": "pointerMove",
                "x": round(box["x"] + across * box["width"]),
                "y": round(box["y"] + down * box["height"]),
            }
            for across, down in places or [(0.5, 0.5)]
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._act("pointer", [first, down, *others, up])


@contextmanager
def started(path, profile):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    flags = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
    process = subprocess.Popen([path, *flags, "about:blank"])
    try:
        file = profile / "WebDriverBiDiServer.json"
        address = json.loads(eventually(lambda: file.exists() and file.read_text(), file))
        with connect(f"ws://127.0.0.1:{address['ws_port']}/session", proxy=None) as socket:
            yield Firefox(socket)
    finally:
        process.terminate()
        process.wait()
