//! The mannequin, and the measures that a scenario needs to carry its clips through a level.

mod arms;
mod bones;
mod clips;
mod pose;
mod skin;

use crate::sculpt::Sculpture;
use tonus_formats::Rig;

/// The root's speed along +Z, in m/s, at which the planted foot stands still in `walk`.
pub const WALK_SPEED: f32 = 1.25;
/// The same for `run`.
pub const RUN_SPEED: f32 = 4.0;
/// The same for `headwind`.
pub const HEADWIND_SPEED: f32 = 0.6;
/// The same for `beam`, whose feet land on the line x = 0.
pub const BEAM_SPEED: f32 = 0.4;

/// The root's speed along +Y, in m/s, at which planted hands and feet stand still in `climb`.
pub const CLIMB_SPEED: f32 = 0.42;
/// The Z of the face of the wall in `climb`, in metres.
pub const CLIMB_WALL_Z: f32 = 0.35;

/// The root's speed along +Z, in m/s, at which the gripping hand stands still in `monkey_bars`.
pub const MONKEY_BARS_SPEED: f32 = 0.5;
/// The Y of the middle of the bars, which run along X, in metres.
pub const MONKEY_BAR_HEIGHT: f32 = 2.35;
/// The Z of the bar that the left hand catches at time 0, in metres.
pub const MONKEY_BAR_FIRST_Z: f32 = 0.27;
/// Metres from one bar to the next.
pub const MONKEY_BAR_SPACING: f32 = 0.4;

/// The middle of the edge, running along X, over which the fingers hook in `hang`, in metres.
pub const LEDGE_EDGE: [f32; 3] = [0.0, 2.25, 0.25];
/// The middles of the left and right fists in `rope`, in metres.
pub const ROPE_GRIPS: [[f32; 3]; 2] = [[0.0, 2.16, 0.22], [0.0, 2.04, 0.22]];
/// The middle of the fist in the frame of `rightHand`, in metres. A held baton points along that frame's +Z.
pub const RIGHT_GRIP: [f32; 3] = [-0.088, -0.028, 0.0];

/// A 1.8 m humanoid in a T pose, whose bones have VRM names.
///
/// Its clips are `idle`, `walk`, `run`, `punch`, `death`, `swing`, `pulled`, `hang`, `slide`, `climb`, `headwind`,
/// `rope`, `monkey_bars`, `beam`, `get_up_back`, `get_up_front`, `pistols` and `damage`. All are loops in place but
/// `punch`, `death`, `swing` and `damage`, which start on the first frame of `idle`, and the get-ups, which end on it.
pub fn mannequin() -> Rig {
    let armature = bones::armature();
    let mut sculpture = Sculpture::new(&armature);
    skin::sculpt(&mut sculpture);
    Rig { humanoid: armature.roles(armature.joints.len()), ..sculpture.into_rig(clips::bake_all(&armature)) }
}

/// The mannequin with a shield, and with a sword and a club in the same hand, as a rig from an asset pack comes.
pub fn guard() -> Rig {
    let mut rig = mannequin();
    rig.meshes.extend(arms::meshes(&bones::armature()));
    rig
}
