//! How wrong the bone poses are that an engine gave back. No engine is asked about itself.

use crate::cast::bodies_of;
use crate::level;
use crate::scene::{Case, HEAP, Part, Scene, WALL_HALF};
use glam::Vec3;
use serde::Serialize;
use tonus_core::Transform;
use tonus_core::authoring::Rigid;

/// m: a depth counts as the angle by which a limb this long must turn to undo it, so 1 cm is 2.3°.
const LIMB: f32 = 0.25;
/// m: nearer than this is touching.
const TOUCH: f32 = 0.01;

/// Means over characters and steps.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Score {
    /// The case's error.
    deg: f32,
    /// Driven: the mean angle of the bodies from their keys or the reference. Limp: the worst joint's angle beyond its limit.
    angle_deg: f32,
    /// Of the body that is deepest in the floor, the wall or another character.
    depth_m: f32,
    /// The share of the time in which a character touches its wall, or another character.
    touching: f32,
    /// Of the hips, in the last step. It tells a heap from an explosion.
    last_height_m: f32,
    #[serde(skip)]
    samples: f32,
}

impl Score {
    /// Adds one step of one crowd's characters.
    pub fn add(&mut self, scene: Scene, frame: usize, crowd: &[(Part, &[Transform])]) {
        let Scene { cast, case, .. } = scene;
        let placed = |(part, pose): &(Part, &[Transform])| {
            bodies_of(&cast.binding, pose, &part.root(frame).to_transform())
        };
        let drawn: Vec<Vec<Rigid>> = crowd.iter().map(placed).collect();
        for (index, ((part, _), bodies)) in crowd.iter().zip(&drawn).enumerate() {
            let reach = |direction| {
                let extents = bodies.iter().enumerate().map(|(body, at)| cast.extent(body, at, direction));
                extents.fold(f32::MIN, f32::max)
            };
            let into_other = match part.wall {
                Some(wall) => reach(Vec3::X) - (wall.x - WALL_HALF.x),
                None if case == Case::Pile => {
                    let heap = drawn.iter().enumerate().skip(index / HEAP * HEAP).take(HEAP);
                    let others = heap.filter(|&(other, _)| other != index);
                    others.map(|(_, other)| overlap(scene, bodies, other)).fold(f32::MIN, f32::max)
                }
                None => f32::MIN,
            };
            let into_ground = part.ground.map_or_else(
                || reach(Vec3::NEG_Y),
                |middle| {
                    bodies
                        .iter()
                        .enumerate()
                        .map(|(body, at)| level::depth(cast, body, at, middle))
                        .fold(0.0, f32::max)
                },
            );
            let depth = into_other.max(into_ground).max(0.0);
            let angle = if case.is_limp() {
                beyond_limits(scene, bodies)
            } else {
                let right = |body| {
                    scene.reference.get(part.character).map_or(part.keyed(frame, body), |it| it[frame][body])
                };
                let angles = bodies.iter().enumerate().map(|(body, at)| at.angle_to(&right(body)));
                angles.sum::<f32>() / bodies.len() as f32
            };
            let error = if matches!(case, Case::Follow | Case::Hit) { angle } else { angle + depth / LIMB };
            // `max` drops a NaN, which must count as a failure.
            let is_sound = crowd[index]
                .1
                .iter()
                .flat_map(|bone| bone.rotation.into_iter().chain(bone.translation))
                .all(f32::is_finite);
            self.deg += if is_sound { error.to_degrees() } else { 180.0 };
            self.angle_deg += angle.to_degrees();
            self.depth_m += depth;
            self.touching += f32::from(into_other > -TOUCH);
            self.samples += 1.0;
            if frame + 1 == case.timed().end {
                self.last_height_m = self.last_height_m.max(bodies[0].position.y);
            }
        }
    }

    pub fn mean(self) -> Self {
        let [deg, angle_deg, depth_m, touching] =
            [self.deg, self.angle_deg, self.depth_m, self.touching].map(|sum| sum / self.samples);
        Self { deg, angle_deg, depth_m, touching, ..self }
    }
}

fn overlap(Scene { cast, .. }: Scene, first: &[Rigid], second: &[Rigid]) -> f32 {
    let pairs = (0..first.len()).flat_map(|a| (0..second.len()).map(move |b| (a, b)));
    -pairs.filter_map(|(a, b)| cast.gap([a, b], [&first[a], &second[b]], TOUCH)).fold(f32::MAX, f32::min)
}

fn beyond_limits(Scene { cast, .. }: Scene, bodies: &[Rigid]) -> f32 {
    let excess = |body: usize| {
        let (range, parent) = (cast.range(body)?, cast.binding.bodies[body].parent?);
        let (swing, twist) =
            range.swing_and_twist(bodies[parent].rotation.conjugate() * bodies[body].rotation);
        Some((swing - range.swing).max(range.twist[0] - twist).max(twist - range.twist[1]))
    };
    (0..bodies.len()).filter_map(excess).fold(0.0, f32::max)
}
