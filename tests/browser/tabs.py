"""Tabs that serve one visitor after another.

Chromium compiles Streamlit and Plotly anew for each tab, which triples the cost of a page.
"""

from urllib.parse import urlsplit

from tests.browser.driver import PATIENCE_MS

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}


class Tab:
    """``errors`` are its scripts', and ``requests`` those that went beyond this computer."""

    def __init__(self, browser, *, phone):
        self._size = PHONE if phone else LAPTOP
        self._context = browser.new_context(viewport=self._size, has_touch=phone)
        self._context.set_default_timeout(PATIENCE_MS)
        self.page, self.errors, self.requests = self._context.new_page(), [], []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", self._watch)
        self._devtools, self._script = self._context.new_cdp_session(self.page), None
        self._devtools.send("Page.enable")

    def _watch(self, request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            self.requests.append(request.url)

    def prepare(self, script, *, permissions=(), offline=False):
        """For a new visitor. ``script`` runs before each page's own."""
        self.errors.clear()
        self.requests.clear()
        self._script = self._devtools.send(
            "Page.addScriptToEvaluateOnNewDocument", {"source": script}
        )
        self._context.set_offline(offline)
        if permissions:
            self._context.grant_permissions(permissions)

    def forget(self, blank):
        """Drop all that the visitor has left but the cached code.

        ``blank`` is an empty page of the same site: on any other, the tab would lose its process.
        """
        page = self.page
        self._devtools.send("Page.removeScriptToEvaluateOnNewDocument", self._script)
        page.unroute_all()
        page.goto(blank)
        page.evaluate("() => { localStorage.clear(); sessionStorage.clear(); }")
        self._devtools.send("Page.resetNavigationHistory")
        page.mouse.move(0, 0)
        page.mouse.up()
        page.set_viewport_size(self._size)
        for other in self._context.pages[1:]:
            other.close()
        self._context.clear_cookies()
        self._context.clear_permissions()
