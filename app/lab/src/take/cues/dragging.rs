//! The spring by which a drag cue pulls a body.

use crate::Error;
use crate::model::scenario::Action;
use crate::take::Shot;
use glam::Vec3;
use tonus_core::Character;
use tonus_core::authoring::{BodyState, inside};

/// Radians a second: the spring's frequency on the body alone. Per step it is held under `STABLE_TURN` radians,
/// beyond which a spring that is applied once a step rings.
const FREQUENCY: f32 = 72.0;
const STABLE_TURN: f32 = 1.2;
const DAMPING_RATIO: f32 = 0.3;
/// m/s² at size 1, times the whole character's mass: the hardest pull. It can lift the character, and cannot
/// tear a joint.
const STRONGEST: f32 = 20.0;

/// Pulls by every drag that is under way in the step that starts at `now`.
pub(super) fn pull<Host>(character: &mut Character<Host>, shot: &Shot, now: f64) -> Result<(), Error> {
    let step = (1.0 / shot.step_hz()) as f32;
    for cue in &shot.cues {
        let Action::Drag { bone, point, path } = &cue.action else { continue };
        let Some(target) = target_at(path, now as f32 - cue.time) else { continue };
        let (bone, inside) = (shot.named_bone(bone)?, inside(character));
        let Some(body) = inside.binding.body_of(bone) else { continue };
        let (bound, frequency) = (&inside.binding.bodies[body], FREQUENCY.min(STABLE_TURN / step));
        let middle = |states: &[BodyState]| states[body].simulated.point(bound.center);
        let (at, velocity) = (middle(inside.bodies), (middle(inside.bodies) - middle(inside.earlier)) / step);
        let gap = target - inside.bodies[body].simulated.point((*point).into());
        let force = bound.mass * frequency * (frequency * gap - 2.0 * DAMPING_RATIO * velocity);
        let most =
            STRONGEST * inside.binding.size * inside.binding.bodies.iter().map(|body| body.mass).sum::<f32>();
        // Through the middle, because so stiff a spring at the skin would spin a small body.
        character.apply_impulse(bone, at.to_array(), (force.clamp_length_max(most) * step).to_array());
    }
    Ok(())
}

/// Where the hand is, unless it has not taken hold yet or has let go.
fn target_at(path: &[[f32; 4]], seconds: f32) -> Option<Vec3> {
    let next = path.partition_point(|point| point[0] <= seconds);
    let ([from, start @ ..], [to, end @ ..]) = (*path.get(next.checked_sub(1)?)?, *path.get(next)?);
    Some(Vec3::from(start).lerp(end.into(), (seconds - from) / (to - from)))
}
