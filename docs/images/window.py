"""The editor in a real window on a display of its own, worked through the names that a screen reader gets."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

# Seconds. Only a step that has failed waits this long.
PATIENCE = 120


class Window:
    def __init__(self, folder: Path, pictures: Path) -> None:
        self.folder = folder
        self.pictures = pictures

    def controls(self, start: str) -> list[Any]:
        """Those whose names start so, the likeliest last: a whole name, no mere label, and in a menu or a dialog."""
        # It joins the accessibility bus as it is imported, so the display must be there first.
        import pyatspi  # type: ignore[import-not-found]
        from gi.repository.GLib import GError  # type: ignore[import-not-found]

        def below(node: Any) -> Iterator[tuple[bool, bool, Any]]:
            for child in filter(None, node):
                # Controls come and go while a take plays.
                with suppress(GError):
                    if (child.name or "").startswith(start):
                        yield child.name == start, child.getRoleName() != "label", child
                    yield from below(child)

        pyatspi.Registry.pumpQueuedEvents()
        return [it[2] for it in sorted(below(pyatspi.Registry.getDesktop(0)), key=lambda it: it[:2])]

    def find(self, name: str) -> Any:
        return wait_for(f"the control {name!r}", lambda: [None, *self.controls(name)][-1])

    def place(self, name: str, across: float = 0.5, down: float = 0.5) -> tuple[int, int]:
        box = self.find(name).queryComponent().getExtents(1)
        return round(box.x + across * box.width), round(box.y + down * box.height)

    def act(self, *words: object) -> None:
        subprocess.run(["xdotool", *map(str, words)], check=True)
        time.sleep(0.5)

    def click(self, *names: str, across: float = 0.5, down: float = 0.5) -> None:
        for name in names:
            self.find(name).queryComponent().scrollTo(6)
            time.sleep(0.4)
            self.act("mousemove", *self.place(name, across, down), "sleep", 0.2, "click", 1)

    def keys(self, *keys: str) -> None:
        for key in keys:
            self.act("key", key)

    def enter(self, text: str) -> None:
        self.act("type", "--delay", 25, "--", text)
        self.keys("Return")

    def set(self, name: str, text: str) -> None:
        """Types in a number's bar, or in the search field of a long drop-down list."""
        self.click(name)
        self.enter(text)

    def choose(self, name: str, option: str) -> None:
        self.click(name)
        if self.controls("Search the list"):
            self.enter(option)
        else:
            self.click(option)

    def run(self, command: str) -> None:
        self.keys("ctrl+k")
        self.enter(command)

    def open(self, file: Path) -> None:
        self.keys("ctrl+l")
        self.enter(str(file))
        title = ["xdotool", "search", "--name", f"^{file.stem} - Tonus"]
        wait_for(f"{file.name} to open", lambda: subprocess.run(title, capture_output=True, check=False).stdout)

    def write(self, file: str) -> None:
        """Answers a dialog that asks where to write."""
        self.enter(str(self.folder / file))
        wait_for(file, (self.folder / file).exists)

    def pause_at(self, share: float) -> None:
        """So far along the timeline."""
        self.click("Playhead", across=share, down=0.04)

    def shoot(self, name: str) -> None:
        """Once a paused editor has come to rest. A palette of 256 colours makes the file a quarter of the size."""
        self.act("mousemove", 0, 0)
        grab = ["import", "-silent", "-window", "root"]
        frames = [b""]

        def is_still() -> bool:
            time.sleep(0.8)
            frames.append(subprocess.check_output([*grab, "-depth", "8", "rgb:-"]))
            return frames.pop(0) == frames[0]

        wait_for("the editor to come to rest", is_still)
        file = f"PNG8:{self.pictures / name}.png"
        subprocess.run([*grab, "-strip", "+dither", "-colors", "256", "-quality", "95", file], check=True)


def wait_for(what: str, look: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        found = look()
        if found not in (None, False, b""):
            return found
        time.sleep(0.2)
    raise SystemExit(f"gave up waiting for {what}")


@contextmanager
def started(*command: object) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def first_line(process: subprocess.Popen[str]) -> str:
    assert process.stdout is not None
    return process.stdout.readline().strip()


@contextmanager
def desktop(scale: int) -> Iterator[None]:
    """A display of 1280 by 720 points, and a session on which a screen reader seems to be running."""
    with ExitStack() as stack:
        screen = f"{1280 * scale}x{720 * scale}x24"
        display = started("Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-noreset", "-screen", 0, screen)
        os.environ.pop("WAYLAND_DISPLAY", None)
        os.environ.update(DISPLAY=f":{first_line(stack.enter_context(display))}", GSETTINGS_BACKEND="memory")
        os.environ["WINIT_X11_SCALE_FACTOR"] = str(scale)
        bus = stack.enter_context(started("dbus-daemon", "--session", "--nofork", "--print-address"))
        os.environ["DBUS_SESSION_BUS_ADDRESS"] = first_line(bus)
        for status in ("IsEnabled", "ScreenReaderEnabled"):
            call = ["--dest=org.a11y.Bus", "/org/a11y/bus", "org.freedesktop.DBus.Properties.Set"]
            value = ["string:org.a11y.Status", f"string:{status}", "variant:boolean:true"]
            subprocess.run(["dbus-send", "--session", "--print-reply", *call, *value], check=True, capture_output=True)
        yield


@contextmanager
def editor(tonus: Path, folder: Path, pictures: Path, theme: str) -> Iterator[Window]:
    """As a new user starts it, in an empty folder."""
    (folder / "home").mkdir(parents=True)
    (folder / "home/preferences.json").write_text(json.dumps({"theme": theme, "window": [1280, 720]}))
    os.environ.update(TONUS_HOME=str(folder / "home"), TONUS_TYPED_PATHS="1")
    with started("env", "-C", folder, tonus):
        window = Window(folder, pictures)
        window.act("search", "--sync", "--onlyvisible", "--name", " - Tonus", "windowmove", 0, 0, "windowfocus")
        yield window
