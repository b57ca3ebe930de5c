"""Opens the scoreboard on this machine's own screen, if it has one."""

import os
import sys
import threading


def open_browser(url: str) -> None:
    # With no desktop, webbrowser would start a text browser on top of our own output.
    has_screen = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    if has_screen or sys.platform != "linux":
        import webbrowser

        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
