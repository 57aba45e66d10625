//! Short ways to write the parts of a scenario.

use glam::Vec3;
use tonus_core::authoring::Shape;
use tonus_lab::model::scenario::{Action, Cue, Length, PathKey, Prop, RootPath, Scenario, Scenery, Static};

pub(super) fn scenario(name: &str, clip: &str, profile: &str, seconds: f32, about: &str) -> Scenario {
    Scenario {
        name: name.to_owned(),
        about: about.to_owned(),
        clip: Some(clip.to_owned()),
        profile: Some(profile.to_owned()),
        length: Length::Seconds(seconds),
        ..Scenario::default()
    }
}

/// At one velocity throughout.
pub(super) fn steady(start: [f32; 3], velocity: [f32; 3]) -> RootPath {
    RootPath { start, keys: vec![PathKey { velocity, ..PathKey::default() }] }
}

/// Each key is a time, a forward speed and a heading in degrees.
pub(super) fn forward_path(keys: &[[f32; 3]]) -> RootPath {
    let key =
        |&[time, speed, yaw]: &[f32; 3]| PathKey { time, velocity: [0.0, 0.0, speed], turn: [yaw, 0.0, 0.0] };
    RootPath { keys: keys.iter().map(key).collect(), ..RootPath::default() }
}

pub(super) fn hit(time: f32, reaction: &str, bone: &str, direction: [f32; 3], scale: f32) -> Cue {
    let action = Action::React { reaction: reaction.to_owned(), bone: bone.to_owned(), direction, scale };
    Cue { time, action }
}

pub(super) fn cuboid(center: [f32; 3], half: [f32; 3]) -> Shape {
    Shape::Box { center, rotation: [0.0, 0.0, 0.0, 1.0], half }
}

/// Numbered cubes at some places. `yaw` gives the degrees of each from its index.
pub(super) fn crates(places: &[[f32; 3]], half: f32, mass: f32, yaw: fn(usize) -> f32) -> Vec<Prop> {
    let crate_at = |(index, &position): (usize, &[f32; 3])| Prop {
        name: format!("crate {}", index + 1),
        shape: cuboid([0.0; 3], [half; 3]),
        position,
        turn: [yaw(index), 0.0, 0.0],
        mass,
        breakable: None,
    };
    places.iter().enumerate().map(crate_at).collect()
}

/// A static between its least and its greatest corner.
pub(super) fn block(name: &str, least: [f32; 3], greatest: [f32; 3]) -> Static {
    let (least, greatest) = (Vec3::from(least), Vec3::from(greatest));
    let (center, half) = (least.midpoint(greatest).into(), ((greatest - least) / 2.0).into());
    Static { name: name.to_owned(), center, half, ..Static::default() }
}

/// Scenery between its least and its greatest corner.
pub(super) fn slab(least: [f32; 3], greatest: [f32; 3]) -> Scenery {
    let Static { center, half, .. } = block("", least, greatest);
    Scenery { shape: cuboid(center, half), carried: false }
}

pub(super) fn bar(a: [f32; 3], b: [f32; 3], radius: f32) -> Scenery {
    Scenery { shape: Shape::Capsule { a, b, radius }, carried: false }
}

pub(super) fn carried(scenery: Scenery) -> Scenery {
    Scenery { carried: true, ..scenery }
}
