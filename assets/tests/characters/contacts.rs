use crate::{DROID, KEYS_PER_SECOND, MANNEQUIN, QUADRUPED, bone, path};
use glam::{Vec3, vec3};
use tonus_assets::mannequin::{
    BEAM_SPEED, CLIMB_SPEED, HEADWIND_SPEED, LEDGE_EDGE, MONKEY_BAR_FIRST_Z, MONKEY_BAR_HEIGHT,
    MONKEY_BAR_SPACING, MONKEY_BARS_SPEED, RIGHT_GRIP, ROPE_GRIPS, RUN_SPEED, WALK_SPEED,
};
use tonus_assets::quadruped;
use tonus_core::authoring::rest_from_bones;
use tonus_formats::Rig;

/// Metres that a planted point may move in all; too little to see.
const SLIP: f32 = 0.002;
/// Metres above its planted height within which a point counts as planted.
const TOUCHING: f32 = 0.0001;

/// A path as seen from the ground, when the root moves at `velocity`.
fn carried(path: Vec<Vec3>, velocity: Vec3) -> Vec<Vec3> {
    path.into_iter().enumerate().map(|(key, point)| point + velocity * key as f32 / KEYS_PER_SECOND).collect()
}

/// Checks every stretch of keys over which `is_planted` holds, and that there are enough of them.
fn assert_stays_put(label: &str, path: &[Vec3], share: f32, is_planted: impl Fn(&Vec3) -> bool) {
    assert!(
        path.iter().filter(|point| is_planted(point)).count() as f32 >= share * path.len() as f32,
        "{label}"
    );
    for stretch in path.split(|point| !is_planted(point)) {
        let slip = stretch.iter().map(|point| point.distance(stretch[0])).fold(0.0, f32::max);
        assert!(slip < SLIP, "{label} slips {slip} m");
    }
}

fn assert_toes_stay_put(rig: &Rig, clip: &str, speed: f32, share: f32) {
    for toes in rig.skeleton.names().iter().filter(|name| name.ends_with("Toes")) {
        let height = rest_from_bones(&rig.skeleton)[bone(rig, toes)].translation.y;
        let path = carried(path(rig, clip, toes, Vec3::ZERO), Vec3::Z * speed);
        assert_stays_put(&format!("{clip} {toes}"), &path, share, |point| point.y < height + TOUCHING);
    }
}

fn fists(clip: &str) -> [Vec<Vec3>; 2] {
    let right = Vec3::from(RIGHT_GRIP);
    [path(&MANNEQUIN, clip, "leftHand", right.with_x(-right.x)), path(&MANNEQUIN, clip, "rightHand", right)]
}

#[test]
fn planted_feet_stand_still_at_the_stated_ground_speed() {
    for (clip, speed, share) in [
        ("idle", 0.0, 1.0),
        ("walk", WALK_SPEED, 0.4),
        ("run", RUN_SPEED, 0.15),
        ("headwind", HEADWIND_SPEED, 0.5),
        ("beam", BEAM_SPEED, 0.5),
        ("slide", 0.0, 1.0),
        ("punch", 0.0, 0.4),
        ("swing", 0.0, 0.4),
        ("death", 0.0, 0.2),
        ("get_up_back", 0.0, 0.4),
        ("get_up_front", 0.0, 0.5),
    ] {
        assert_toes_stay_put(&MANNEQUIN, clip, speed, share);
    }
    assert_toes_stay_put(&QUADRUPED, "idle", 0.0, 1.0);
    assert_toes_stay_put(&QUADRUPED, "walk", quadruped::WALK_SPEED, 0.55);
    assert_toes_stay_put(&QUADRUPED, "run", quadruped::RUN_SPEED, 0.18);
    assert_toes_stay_put(&DROID, "perch", 0.0, 1.0);
}

#[test]
fn hands_stay_on_the_ledge_and_the_rope() {
    for point in fists("hang").concat() {
        assert!(point.with_x(0.0).distance(LEDGE_EDGE.into()) < SLIP);
    }
    for (fist, grip) in fists("rope").into_iter().zip(ROPE_GRIPS) {
        assert!(fist.iter().all(|point| point.distance(grip.into()) < SLIP));
    }
}

#[test]
fn hands_catch_the_monkey_bars_where_they_are_stated_to_be() {
    for fist in fists("monkey_bars") {
        let fist = carried(fist, Vec3::Z * MONKEY_BARS_SPEED);
        let is_holding = |point: &Vec3| point.y > MONKEY_BAR_HEIGHT - TOUCHING;
        assert_stays_put("monkey_bars", &fist, 0.6, is_holding);
        for point in fist.into_iter().filter(is_holding) {
            let bars = ((point.z - MONKEY_BAR_FIRST_Z) / MONKEY_BAR_SPACING).round();
            let bar = vec3(point.x, MONKEY_BAR_HEIGHT, MONKEY_BAR_FIRST_Z + bars * MONKEY_BAR_SPACING);
            assert!(point.distance(bar) < SLIP);
        }
    }
}

#[test]
fn hands_and_feet_stand_still_on_the_wall_at_the_stated_climbing_speed() {
    for limb in ["leftHand", "rightHand", "leftToes", "rightToes"] {
        let path = carried(path(&MANNEQUIN, "climb", limb, Vec3::ZERO), Vec3::Y * CLIMB_SPEED);
        let nearest = crate::extent(&path, Vec3::Z);
        assert_stays_put(limb, &path, 0.6, |point| point.z > nearest - TOUCHING);
    }
}
