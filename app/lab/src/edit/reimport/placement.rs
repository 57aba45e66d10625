//! Keeps a rig's size and stance when it is exported in other units or axes.

use crate::Project;
use crate::model::anatomy::{Placement, Role, declared_height};
use tonus_formats::Rig;

/// A rig that grows or shrinks more than this many times has changed its unit, not its build.
const UNIT_CHANGE: f32 = 2.4;
/// Metres to and from decimetres, inches, centimetres and millimetres, and centimetres to inches.
const UNIT_RATIOS: [f32; 5] = [10.0, 1.0 / 0.0254, 100.0, 1000.0, 2.54];

/// The placement for a new export, whose own guessed placement is `guess`. The user's stays where it can.
pub(super) fn follow(
    project: &Project,
    rig: &Rig,
    roles: &[Option<Role>],
    guess: Placement,
    notes: &mut Vec<String>,
) -> Placement {
    let (mut placement, earlier) = (project.placement, project.fitted.guess);
    if project.fitted.is_empty() {
        return placement;
    }
    if (guess.up, guess.facing) != (earlier.up, earlier.facing) {
        (placement.up, placement.facing) = (guess.up, guess.facing);
        notes.push("The rig was exported with other axes, and was turned to stand as it did.".to_owned());
    }
    let shrunk =
        project.tuning.ragdoll.height / (declared_height(rig, roles, placement.up) * placement.scale);
    if shrunk.is_normal() && shrunk.max(1.0 / shrunk) > UNIT_CHANGE {
        let mut ratios = UNIT_RATIOS.into_iter().flat_map(|ratio| [ratio, 1.0 / ratio]);
        placement.scale *= ratios.find(|ratio| (ratio / shrunk - 1.0).abs() < 0.2).unwrap_or(shrunk);
        notes.push("The rig was exported in other units, and was scaled to the size that it had.".to_owned());
    }
    let lift = guess.lift * placement.scale / guess.scale;
    let earlier_lift = earlier.lift * project.placement.scale / earlier.scale;
    if (lift - earlier_lift).abs() > 0.02 * project.tuning.ragdoll.height {
        placement.lift = lift;
        notes.push("The rig was exported at another height, and was put back on the floor.".to_owned());
    }
    placement
}
