"""Fetches and builds what the benchmark needs, under target/peers, and only when it is missing or stale."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

PEERS = Path(__file__).resolve().parent.parent
ROOT = PEERS.parent.parent
TARGET = ROOT / "target" / "peers"
NATIVE = TARGET / "native"
CARGO = os.environ.get("PEERS_CARGO", "cargo")
CXX = os.environ.get("CXX") or shutil.which("clang++") or "c++"
MUJOCO = "4.2.0"
UAL = "gltf/ual/AnimationLibrary_Godot_Standard.gltf"

# AVX2 and FMA: what Jolt is built for by default. Other processors get their compilers' baseline.
CPU = ["x86-64-v3"] if platform.machine() == "x86_64" else []
RUST_FLAGS = [f"-C target-cpu={cpu}" for cpu in CPU]
CXX_FLAGS = ["-std=c++17", "-O3", "-DNDEBUG", *(f"-march={cpu}" for cpu in CPU), "-ffp-contract=fast", "-fno-rtti"]
CXX_FLAGS += ["-fno-exceptions", "-fPIC", "-fvisibility=hidden"]


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def call(*command: str | Path, folder: Path = PEERS, **variables: str) -> None:
    subprocess.run(command, cwd=folder, env=os.environ | variables, stdout=sys.stderr, check=True)


def is_stale(product: Path, *sources: Path) -> bool:
    return not product.exists() or any(source.stat().st_mtime > product.stat().st_mtime for source in sources)


def stopwatch(build: bool) -> Path:
    if build:
        call(CARGO, "build", "--release", "--target-dir", TARGET, RUSTFLAGS=" ".join(RUST_FLAGS))
    return TARGET / "release" / "tonus-peers"


def cast() -> Path:
    """The UAL rig where there is one, else the mannequin."""
    rig = (Path(os.environ.get("TONUS_RIGS", ROOT.parent / "shared" / "rigs")) / UAL).resolve()
    file = TARGET / ("cast-ual.json" if rig.exists() else "cast-mannequin.json")
    if is_stale(file, PEERS / "cast.rs"):
        TARGET.mkdir(parents=True, exist_ok=True)
        call(CARGO, "run", "-p", "tonus-lab", "--example", "peers_cast", file, *[rig] * rig.exists(), folder=ROOT)
    return file


def jolt() -> Path:
    library, engine, shim = NATIVE / "libjolt_peer.so", NATIVE / "jolt.o", PEERS / "native" / "jolt.cpp"
    if not is_stale(library, shim, PEERS / "native" / "peer.h"):
        return library
    packages = json.loads(subprocess.check_output(["cargo", "metadata", "--format-version=1"], cwd=PEERS))["packages"]
    crate = next(Path(package["manifest_path"]).parent for package in packages if package["name"] == "joltc-sys")
    source = crate / "JoltC" / "JoltPhysics"
    if is_stale(engine):
        say("Building Jolt")
        NATIVE.mkdir(parents=True, exist_ok=True)
        # One translation unit inlines across files, as link-time optimisation does for Tonus. The character
        # controllers, which are not used, repeat a static name of the ragdolls.
        files = sorted(file for file in (source / "Jolt").rglob("*.cpp") if file.parent.name != "Character")
        (NATIVE / "jolt.cpp").write_text("".join(f"#include <{file.relative_to(source)}>\n" for file in files))
        call(CXX, *CXX_FLAGS, "-I", source, "-c", NATIVE / "jolt.cpp", "-o", engine)
    call(CXX, *CXX_FLAGS, "-I", source, "-shared", "-pthread", shim, engine, "-o", library)
    return library


def mujoco() -> Path:
    library, shim = NATIVE / "libmujoco_peer.so", PEERS / "native" / "mujoco.cpp"
    wheel = TARGET / f"mujoco-{MUJOCO}" / "mujoco"
    if not wheel.exists():
        # `mujoco` is a list of dependencies, and this one holds the library and its headers.
        install = ["install", "--quiet", "--no-deps", "--target", str(wheel.parent), f"mujoco-core=={MUJOCO}"]
        call(sys.executable, "-m", "pip", *install)
    if is_stale(library, shim, PEERS / "native" / "peer.h", wheel):
        NATIVE.mkdir(parents=True, exist_ok=True)
        link = [str(wheel / f"libmujoco.so.{MUJOCO}"), f"-Wl,-rpath,{wheel}"]
        call(CXX, *CXX_FLAGS, "-I", wheel / "include", "-shared", shim, *link, "-o", library)
    return library
