"""The curves of error against cost as an SVG: a row of panels for each count, and a column for each case."""

from math import log
from typing import Callable

from .stopwatch import Json
from .table import COLUMNS

# Told apart with any colour vision.
COLOURS = {"tonus": "#d55e00", "tonus_shared": "#e6a700", "jolt": "#0072b2", "box3d": "#cc79a7", "mujoco": "#009e73"}
# Pixels: a panel with its labels, the margins of its frame, and the legend above all.
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM, LEGEND = 310, 235, 62, 14, 28, 42, 34
TICKS = [digit * 10.0**power for power in range(-3, 6) for digit in (1, 2, 5)]
# Degrees: a setting that is this wrong has blown up, and would squash the rest of the panel.
BLOWN_UP = 60.0


def text(x: float, y: float, words: str, style: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{words}</text>'


def ring(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="6.5" fill="none" stroke="{colour}" stroke-width="1.5"/>'


def axis(values: list[float], start: float, end: float) -> tuple[list[float], Callable[[float], float]]:
    """The ticks of a logarithmic axis that holds the values, and where it puts a value."""
    least = max((tick for tick in TICKS if tick < min(values)), default=TICKS[0])
    most = min(tick for tick in TICKS if tick > max(*values, least))
    ticks = [tick for tick in TICKS if least <= tick <= most]
    return ticks, lambda value: start + (end - start) * log(max(value, least) / least) / log(most / least)


def panel(row: Json, same_case: list[Json]) -> list[str]:
    shown = [point for other in same_case for curve in other["curves"].values() for point in curve]
    shown = [point for point in shown if point["deg"] < BLOWN_UP] or shown
    right, bottom = WIDTH - RIGHT, HEIGHT - BOTTOM
    x_ticks, x = axis([point["us"] for point in shown], LEFT, right)
    y_ticks, y = axis([point["deg"] for point in shown], bottom, TOP)
    parts = [text(LEFT, TOP - 9, title(row), 'font-weight="bold" font-size="12"')]
    for tick in x_ticks:
        parts += [
            f'<path d="M{x(tick):.1f} {TOP}V{bottom}" stroke="#e4e4e4"/>',
            text(x(tick), bottom + 14, f"{tick:g}"),
        ]
    for tick in y_ticks:
        parts.append(f'<path d="M{LEFT} {y(tick):.1f}H{right}" stroke="#e4e4e4"/>')
        parts.append(text(LEFT - 5, y(tick) + 4, f"{tick:g}°", 'text-anchor="end"'))
    parts.append(text((LEFT + right) / 2, HEIGHT - 12, "µs per character and frame"))
    parts.append(text(-(TOP + bottom) / 2, 14, "error", 'text-anchor="middle" transform="rotate(-90)"'))
    for layout, curve in row["curves"].items():
        colour, points = COLOURS[layout], [point for point in curve if point in shown]
        line = " ".join(f"{x(point['us']):.1f},{y(point['deg']):.1f}" for point in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="1.8"/>')
        for point in points:
            at = x(point["us"]), y(point["deg"])
            parts.append(f'<circle cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="2.8" fill="{colour}"/>')
            if point["setting"] == row["details"][layout]["setting"]:
                parts.append(ring(*at, colour))
    return parts


def title(row: Json) -> str:
    characters = f"{row['characters']:,} character" + "s" * (row["characters"] > 1)
    return f"{row['name']}: {characters}, {row['threads']} thread" + ("s" if row["threads"] > 1 else "")


def svg(run: Json) -> str:
    rows = [row for row in run["cases"] if "curves" in row]
    cases = list(dict.fromkeys(row["name"] for row in rows))
    sizes = sorted({(row["threads"], row["characters"]) for row in rows})
    width, height = WIDTH * max(len(cases), 2), LEGEND + HEIGHT * len(sizes)
    parts = [f'<rect width="{width}" height="{height}" fill="white"/>']
    left = LEFT
    for layout in (layout for layout in COLOURS if any(layout in row["curves"] for row in rows)):
        parts.append(f'<path d="M{left} 18h18" stroke="{COLOURS[layout]}" stroke-width="3"/>')
        parts.append(text(left + 24, 22, COLUMNS[layout], 'font-size="12"'))
        left += 48 + 7 * len(COLUMNS[layout])
    parts += [ring(left + 7, 18, "#333"), text(left + 20, 22, "in the table", 'font-size="12"')]
    for row in rows:
        x, y = WIDTH * cases.index(row["name"]), LEGEND + HEIGHT * sizes.index((row["threads"], row["characters"]))
        same_case = [other for other in rows if other["name"] == row["name"]]
        parts += [f'<g transform="translate({x} {y})">', *panel(row, same_case), "</g>"]
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
    return "\n".join([head + ' font-family="sans-serif" font-size="11" fill="#333">', *parts, "</svg>\n"])
