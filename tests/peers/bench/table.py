"""A run as Markdown."""

from .stopwatch import Json, Setting

COLUMNS = {"tonus": "Tonus", "jolt": "Jolt", "tonus_shared": "Tonus, one world", "mujoco": "MuJoCo"}
TARGETS = {
    "tonus_1000_against_10": ("Cost per character, 1,000 against 10", "≤ 1.3"),
    "tonus_shared_1000_against_10": ("The same in one world", "≤ 1.3"),
    "two_threads_speedup": ("Speed on two threads against one", "≥ 1.7"),
    "two_threads_same_bits": ("The same bits on two threads", "yes"),
    "tonus_influence_0_share": ("Cost at influence 0, against `follow`", "≤ 0.05"),
    "tonus_shared_influence_0_share": ("The same in one world", "≤ 0.05"),
    "tonus_asleep_share": ("Cost asleep, against `follow`", "≤ 0.05"),
    "tonus_shared_asleep_share": ("The same in one world", "≤ 0.05"),
    "bytes_per_character": ("Bytes per character, with its private world and its drawn pose", "≤ 65,536"),
    "allocations_per_step": ("Allocations per character and step in one world, within Tonus's calls", "0"),
    "allocations_per_step_with_rapier": ("The same in a private world", "0"),
}


def grid(header: list[str], rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(cells) + " |" for cells in [header, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def describe(case: str, layout: str, setting: Setting) -> str:
    words = [f"{setting.steps} × {setting.iterations}"]
    if layout.startswith("tonus"):
        words = [] if case == "pile" else [f"{setting.steps} substep" + "s" * (setting.steps > 1)]
    if layout == "jolt":
        words[0] += f" + {setting.variant}"
    if layout == "mujoco":
        words.append("discrete" if setting.variant else "Euler")
    if case != "pile":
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
            grid(["Case", "Characters", "Threads", "Tonus ÷ Jolt", *names], costs),
            "The settings, as substeps × solver passes, and for Jolt + position passes:",
            grid(["Case", *names], list(settings.values())),
            *[grid(["Tonus against itself", "Measured", "Target"], targets)] * bool(targets),
        ]
    )
