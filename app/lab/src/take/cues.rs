//! Makes a scenario's calls on a character.

mod dragging;

use super::Take;
use super::shot::keys::Segment;
use crate::Error;
use crate::model::block::rotation_of;
use crate::model::scenario::Action;
use glam::Vec3;
use tonus_core::Character;
use tonus_core::authoring::{self, Rigid, inside};

/// Fires the cues of the step that starts at `step`. Returns whether the root jumps in it.
pub(super) fn fire<Host>(
    character: &mut Character<Host>,
    take: &mut Take,
    step: isize,
) -> Result<bool, Error> {
    let shot = std::sync::Arc::clone(&take.shot);
    let (now, mut jumps) = (step as f64 / shot.step_hz(), false);
    for cue in shot.cues.iter().filter(|cue| shot.step_of(cue.time) == step) {
        let mut pose = Vec::new();
        let root = take.keys.latest().sample(&shot, now, &mut pose);
        match &cue.action {
            Action::Hit { bone, direction, strength, point } => {
                let (bone, inside) = (shot.hit_bone(bone, point.is_some())?, inside(character));
                let body = inside.binding.body_of(bone).unwrap_or(0);
                let point = point.map_or(inside.binding.bodies[body].center, Vec3::from);
                let point = authoring::simulated(character, body).point(point);
                character.hit(
                    bone,
                    point.to_array(),
                    (root.rotation * Vec3::from(*direction)).to_array(),
                    *strength,
                )?;
            }
            Action::StandUp {} => character.stand_up(),
            Action::Equip { set } => character.equip(set)?,
            Action::Drop { item } => character.drop_item(item)?,
            Action::React { reaction, bone, direction, scale } => {
                let (bone, inside) = (shot.bone(bone)?, inside(character));
                let body = inside.binding.body_of(bone).unwrap_or(0);
                let point = inside.bodies[body].simulated.point(inside.binding.bodies[body].center);
                character.react(
                    reaction,
                    bone,
                    point.to_array(),
                    (root.rotation * Vec3::from(*direction)).to_array(),
                    *scale,
                )?;
            }
            Action::Poke { reaction, bone, point, direction, scale } => {
                let (bone, inside) = (shot.named_bone(bone)?, inside(character));
                let body = &inside.bodies[inside.binding.body_of(bone).unwrap_or(0)];
                let (point, direction) =
                    (body.simulated.point((*point).into()), root.rotation * Vec3::from(*direction));
                character.react(reaction, bone, point.to_array(), direction.to_array(), *scale)?;
            }
            // A drag acts in every step that it lasts, and a throw acts on the stage.
            Action::Drag { .. } | Action::Throw { .. } => {}
            Action::Play { clip, fade_s } => {
                let motion = shot.library.motion(Some(clip))?;
                take.keys.begin(take.keys.latest().then(&shot, motion, now, f64::from(*fade_s)));
            }
            Action::Profile { name, fade_s } => character.set_profile(name, *fade_s)?,
            Action::Signal { name } => character.signal(name),
            Action::Limp { fade_s } => character.go_limp(*fade_s),
            Action::GetUp { face_up, face_down, fade_s } => {
                let motion =
                    shot.library.motion(Some(if character.is_face_up() { face_up } else { face_down }))?;
                let mut segment =
                    Segment { from: now, motion, clip_start: now, on_path: false, ..Segment::first(&shot) };
                let level = segment.on_the_floor(&shot, now, &mut pose);
                shot.act(now, &level, &mut pose);
                segment.shift = Rigid::from(&character.root_under(&pose)?);
                if let Some(stage) = shot.stage.as_ref().filter(|_| shot.footing.is_some()) {
                    // The root is keyed from the ground, and the character may lie on something above it.
                    let inside = inside(character);
                    let lying: Vec<Rigid> = inside.bodies.iter().map(|body| body.simulated).collect();
                    segment.shift.position.y = stage.least_clearance(inside.binding, &lying).max(0.0);
                    // Tilting the clip onto a slope also carries it downhill, so its hips are put back over the character's.
                    let root = segment.sample(&shot, now, &mut pose).to_transform();
                    let hips = authoring::world_from_bones(&inside.binding.skeleton, &pose, &root)
                        [inside.binding.bodies[0].bone];
                    segment.shift.position += (lying[0].position - Vec3::from(hips.translation)).with_y(0.0);
                }
                character.get_up(*fade_s);
                take.keys.begin(segment);
            }
            // Most orders last, so all are given in every step.
            Action::Order(_) => {}
            Action::Teleport { by, yaw } => {
                let arrival = Rigid::new(
                    root.position + Vec3::from(*by),
                    rotation_of([*yaw, 0.0, 0.0]) * root.rotation,
                );
                take.keys.begin(take.keys.latest().moved(&shot, now, &root, &arrival));
                jumps = true;
            }
        }
    }
    dragging::pull(character, &shot, now)?;
    Ok(jumps)
}
