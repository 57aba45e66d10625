//! A fox-like animal in the mannequin's materials.

mod bones;
mod clips;
mod skin;

use crate::sculpt::Sculpture;
use tonus_formats::Rig;

/// The root's speed along +Z, in m/s, at which planted paws stand still in `walk`.
pub const WALK_SPEED: f32 = 0.55;
/// The same for `run`, a gallop.
pub const RUN_SPEED: f32 = 2.6;

/// A quadruped 0.7 m tall, with a tail of six bones (`tail1`…) and ears of two (`leftEar1`…).
/// Its clips are `idle`, `walk` and `run`, all loops in place.
pub fn quadruped() -> Rig {
    let armature = bones::armature();
    let mut sculpture = Sculpture::new(&armature);
    skin::sculpt(&mut sculpture);
    sculpture.into_rig(clips::bake_all(&armature))
}
