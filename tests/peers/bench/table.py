"""A run as Markdown."""

from .stopwatch import LIMP, Json, Setting

COLUMNS = {"tonus": "Tonus", "jolt": "Jolt", "box3d": "Box3D", "tonus_shared": "Tonus in rapier", "mujoco": "MuJoCo"}
TARGETS = {
    "tonus_shared_against_scene": ("Cost in a game's rapier world, against a scene", "≤ 1.3"),
    "tonus_1000_against_10": ("Cost per character, 1,000 against 10", "≤ 1.15"),
    "tonus_shared_1000_against_10": ("The same in rapier", "≤ 1.15"),
    "two_threads_speedup": ("Speed on two threads against one", "≥ 1.8"),
    "two_threads_same_bits": ("The same bits on two threads", "yes"),
    "tonus_influence_0_share": ("Cost at influence 0, against `follow`", "≤ 0.05"),
    "tonus_shared_influence_0_share": ("The same in rapier", "≤ 0.05"),
    "tonus_asleep_share": ("Cost asleep, against `follow`", "≤ 0.05"),
    "tonus_shared_asleep_share": ("The same in rapier", "≤ 0.05"),
    "bytes_per_character": ("Bytes per character, with its share of the scene and its drawn pose", "≤ 32,768"),
    "bytes_per_limp_character": ("The same in `pile`", "≤ 32,768"),
    "allocations_per_step_with_rapier": ("Allocations per character and step", "0"),
    "allocations_per_step": ("The same in rapier, within Tonus's calls", "0"),
}


def grid(header: list[str], rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(cells) + " |" for cells in [header, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def describe(case: str, layout: str, setting: Setting) -> str:
    words = [f"{setting.steps} × {setting.iterations}"]
    if layout.startswith("tonus"):
        words = [] if case in LIMP else [f"{setting.steps} substep" + "s" * (setting.steps > 1)]
    if layout == "jolt":
        words[0] += f" + {setting.variant}"
        words += ["velocity drives"] * setting.takes_velocities
    if layout == "box3d":
        words = [f"{setting.steps} × 1", *["firm"] * (setting.variant & 1), *["swept"] * (setting.variant >> 1)]
    if layout == "mujoco":
        words.append("discrete" if setting.variant else "Euler")
    if case not in LIMP:
        words.append(f"{setting.muscle:g} Hz, damping {setting.damping:g}")
    return ", ".join([*words, f"inertia × {setting.inertia:g}", *["no feed-forward"] * (not setting.feed_forward)])


def figure(value: float | bool) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}"


def markdown(run: Json) -> str:
    rows = run["cases"]
    layouts = [layout for layout in COLUMNS if any(f"{layout}_us" in row for row in rows)]
    names = [COLUMNS[layout] for layout in layouts]
    costs: list[list[str]] = []
    settings: dict[str, list[str]] = {}
    for row in rows:
        ratio = f"**{row['ratio']:.2f}**" + ("" if row["matched"] else ", less accurate") if "ratio" in row else ""
        ran = {layout: row["details"][layout] for layout in layouts if layout in row["details"]}
        cells = [f"{row[f'{key}_us']:.1f} µs, {row[f'{key}_deg']:.2f}°" if key in ran else "" for key in layouts]
        costs.append([f"`{row['name']}`", f"{row['characters']:,}", str(row["threads"]), ratio, *cells])
        chosen = [describe(row["name"], key, Setting(**ran[key]["setting"])) if key in ran else "" for key in layouts]
        case = f"`{row['name']}`" + ", alone" * (row["name"] == "pile" and row["characters"] == 1)
        settings.setdefault(case, [case, *chosen])
    found = run["targets"]
    targets = [[name, figure(found[key]), goal] for key, (name, goal) in TARGETS.items() if key in found]
    cast, machine = run["cast"], run["machine"]
    return "\n\n".join(
        [
            f"The {cast['rig']} rig: {cast['bones']} bones, {cast['bodies']} bodies and {len(cast['clips'])} clips, with "
            f"self-collision {'on' if run['self_collision'] else 'off'}. "
            f"{machine['processor']}, {machine['cores']} cores, at a load of {machine['load']}."
            + " With every core busy, times on several threads say nothing."
            * (machine["load"] > machine["cores"]),
            grid(["Case", "Characters", "Threads", "Tonus ÷ faster peer", *names], costs),
            "The settings, as substeps × solver passes, and for Jolt + position passes:",
            grid(["Case", *names], list(settings.values())),
            *[grid(["Tonus against itself", "Measured", "Target"], targets)] * bool(targets),
        ]
    )
