#!/bin/bash
# Regenerates editor.png: the mannequin punches a wall, with a tense arm painted on it.
# Usage: docs/images/screenshot.sh [PATH/TO/tonus]. Needs Xvfb, xdotool and ImageMagick.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
tonus=${1:-$here/../../target/release/tonus}
width=1500
height=900

scratch=$(mktemp -d)
trap 'kill $(jobs -p); wait; rm -r "$scratch"' EXIT
mkfifo "$scratch/display"
Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 "${width}x${height}x24" 3>"$scratch/display" 2>/dev/null &
read -r display <"$scratch/display"
export DISPLAY=:$display
env -u WAYLAND_DISPLAY WINIT_X11_SCALE_FACTOR=1 "$tonus" 2>/dev/null &
window=$(timeout 60 xdotool search --sync --onlyvisible --name 'mannequin - Tonus')
xdotool windowmove "$window" 0 0 windowfocus --sync "$window"

# Waits until a paused editor has stopped changing.
settle() {
    local before=none after=
    until [ "$before" = "$after" ]; do
        sleep 0.7
        before=$after
        after=$(import -window root -format '%#' info:)
    done
}
act() {
    xdotool "$@"
    settle
}

act key space 1 b
act mousemove 70 137 click 1 # the punch clip
act mousemove 345 50 click 1 # the scenario picker
act mousemove 320 106 click 1 # wall
act mousemove 455 830 click 1 # the playhead, at the blow
act key f
act mousemove 1393 128 click 1 # the brush's value
act key 1 3 Return
act mousemove 652 158 mousedown 1 mousemove 680 200 mouseup 1 # a stroke down the forearm
import -window root -strip "$here/editor.png"
