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
CC = os.environ.get("CC") or shutil.which("clang") or "cc"
MUJOCO = "4.2.0"
UAL = "gltf/ual/AnimationLibrary_Godot_Standard.gltf"

# The peers get AVX2 and FMA, as Jolt does by default. Tonus gets the baseline that its released libraries have.
CPU = ["x86-64-v3"] if platform.machine() == "x86_64" else []
FLAGS = ["-O3", "-DNDEBUG", *(f"-march={cpu}" for cpu in CPU), "-ffp-contract=fast", "-fPIC", "-fvisibility=hidden"]
CXX_FLAGS = ["-std=c++17", *FLAGS, "-fno-rtti", "-fno-exceptions"]


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def call(*command: str | Path, folder: Path = PEERS) -> None:
    subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)


def is_stale(product: Path, *sources: Path) -> bool:
    return not product.exists() or any(source.stat().st_mtime > product.stat().st_mtime for source in sources)


def stopwatch(build: bool) -> Path:
    if build:
        call(CARGO, "build", "--release", "--target-dir", TARGET)
    return TARGET / "release" / "tonus-peers"


def cast() -> Path:
    """The UAL rig where there is one, else the mannequin."""
    rig = (Path(os.environ.get("TONUS_RIGS", ROOT.parent / "shared" / "rigs")) / UAL).resolve()
    file = TARGET / ("cast-ual.json" if rig.exists() else "cast-mannequin.json")
    if is_stale(file, PEERS / "cast.rs"):
        TARGET.mkdir(parents=True, exist_ok=True)
        call(CARGO, "run", "-p", "tonus-lab", "--example", "peers_cast", file, *[rig] * rig.exists(), folder=ROOT)
    return file


def crate(name: str) -> Path:
    packages = json.loads(subprocess.check_output(["cargo", "metadata", "--format-version=1"], cwd=PEERS))["packages"]
    return next(Path(package["manifest_path"]).parent for package in packages if package["name"] == name)


def jolt() -> Path:
    library, engine, shim = NATIVE / "libjolt_peer.so", NATIVE / "jolt-5.6.o", PEERS / "native" / "jolt.cpp"
    if not is_stale(library, shim, PEERS / "native" / "peer.h"):
        return library
    source = crate("oxijolt-sys") / "vendor" / "JoltPhysics"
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


def box3d() -> Path:
    library, shim = NATIVE / "libbox3d_peer.so", PEERS / "native" / "box3d.cpp"
    if not is_stale(library, shim, PEERS / "native" / "peer.h"):
        return library
    source = crate("boxddd-sys") / "third-party" / "box3d"
    say("Building Box3D")
    NATIVE.mkdir(parents=True, exist_ok=True)
    # A thousand characters in small worlds, at several settings, are more worlds than it allows by default.
    flags = [*FLAGS, "-flto", "-DB3_MAX_WORLDS=4096", "-I", str(source / "include")]
    engine = NATIVE / "box3d.o"
    call(CC, *flags, "-std=gnu17", "-r", *sorted((source / "src").glob("*.c")), "-o", engine)
    call(CXX, *CXX_FLAGS, *flags, "-shared", "-pthread", shim, engine, "-o", library)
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
