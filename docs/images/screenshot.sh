#!/bin/bash
# Regenerates the pictures in this folder by following docs/animators/tutorial.md in the real window.
# Usage: [SIZE=1280x720] [THEME=dark|light] [OUT=FOLDER] docs/images/screenshot.sh [PATH/TO/tonus]
# Needs Xvfb, xdotool and ImageMagick.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
tonus=$(realpath "${1:-$here/../../target/release/tonus}")
out=$(realpath "${OUT:-$here}")
size=${SIZE:-1280x720}
width=${size%x*}
height=${size#*x}

# All else is reached by keys and the command palette. The panels' sizes are set here, so these places follow.
outliner=224 inspector=306 timeline=222
viewport_top=68
viewport_height=$((height - 25 - timeline - viewport_top))
viewport_x=$(((outliner + 37 + width - inspector) / 2))
field_x=$((width - 100))
impulse_y=250 recovery_y=416 looseness_y=47 # below the tabs

scratch=$(mktemp -d)
trap 'kill $(jobs -p | tac); wait; rm -r "$scratch"' EXIT
cd "$scratch"
"$tonus" samples . 2>/dev/null
mkdir -p config/tonus
cat >config/tonus/preferences.json <<JSON
{"theme": "${THEME:-dark}", "window": [$width, $height],
 "panels": {"outliner": [$outliner, 0], "inspector": [$inspector, 0], "timeline": [0, $timeline]}}
JSON
mkfifo display
Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 "${size}x24" 3>display 2>/dev/null &
read -r display <display
export DISPLAY=:$display XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data
env -u WAYLAND_DISPLAY WINIT_X11_SCALE_FACTOR=1 TONUS_TYPED_PATHS=1 "$tonus" &
wait_for_title() {
    timeout 60 xdotool search --sync --onlyvisible --name "$1"
}
window=$(wait_for_title 'mannequin - Tonus')
xdotool windowmove "$window" 0 0 windowfocus --sync "$window"

# Waits until a paused editor has stopped changing.
settle() {
    local before=none after=
    for _ in {1..100}; do
        sleep 0.4
        before=$after
        after=$(import -silent -window root -depth 8 rgb:- | cksum)
        [ "$before" = "$after" ] && return
    done
    echo "the editor did not come to rest" >&2
    exit 1
}
act() {
    xdotool "$@"
    settle
}
enter() {
    xdotool type -- "$1"
    act key Return
}
run() {
    xdotool key ctrl+k
    enter "$1"
}
go_to_frame() {
    xdotool key Home
    act key --delay 0 --repeat "$1" Right
}
# A palette of 256 colours makes each picture a quarter of the size.
shoot() {
    import -silent -window root -strip +dither -colors 256 -quality 95 "PNG8:$out/$1.png"
}
# Clicks in the inspector, this far below the line under its tabs, which may take one row or two.
click_inspector() {
    local top=36 line
    line=$(import -silent -window root -crop "1x90+$((width - 2))+$top" -depth 8 gray:- | od -An -v -tu1 -w1 |
        awk 'NR == 1 { panel = $1 } $1 != panel && !found { found = NR } END { print found - 1 }')
    act mousemove "$1" $((top + line + $2)) click 1
}
rest_pointer() {
    act mousemove $((width / 2)) 14
}

act key space
go_to_frame 8
rest_pointer
shoot tutorial-start

act key ctrl+l
xdotool type mannequin.glb
xdotool key Return
until grep -q mannequin.glb config/tonus/preferences.json; do sleep 0.2; done
act key space
run 'scenario hit'
act key 1
act mousemove $viewport_x $((viewport_top + 20)) mousedown 3
act mousemove_relative -- -90 0
act mouseup 3
run 'reactions tab'
click_inspector $field_x $impulse_y
enter 6
click_inspector $field_x $recovery_y
enter 0.6
go_to_frame 74
rest_pointer
shoot tutorial-reaction

run 'body tab'
run 'body leftUpperArm'
act key c m
click_inspector $((width - 200)) $looseness_y
rest_pointer
shoot tutorial-arms

act key Escape
run 'clip walk'
run 'scenario floor'
go_to_frame 20
act key f x
xdotool mousemove $viewport_x $((viewport_top + viewport_height * 3 / 10)) click 1
sleep 2 # A poke starts the playback.
act key space
go_to_frame 34
rest_pointer
shoot tutorial-poke

act key ctrl+s
enter hero
wait_for_title 'hero - Tonus' >/dev/null
act key ctrl+e
act key Return
grep -q '"impulse": 6' hero.tuning.json

# The README's picture: a punch stopped by a wall, under the heat map.
run 'body tab'
run 'clip punch'
run 'scenario wall'
go_to_frame 45
act key b
act key f
shoot editor
