"""Start the dashboard from any folder."""

from streamlit.web import cli

from uncertainty.locations import SITE


def launch(port: int | None, *, open_browser: bool) -> None:
    """Serve this computer alone. The flags outrank a config file in the working folder."""
    flags = {
        "server.address": "127.0.0.1",
        "server.headless": not open_browser,
        "server.showEmailPrompt": False,
        "browser.gatherUsageStats": False,
        **({} if port is None else {"server.port": port}),
    }
    arguments = [f"--{name}={str(value).lower()}" for name, value in flags.items()]
    cli.main(["run", str(SITE / "app.py"), *arguments], prog_name="streamlit")
