//! Figures of a take, over the bones that have bodies, on the drawn pose.

use super::depths::Depths;
use super::skids::Skids;
use crate::model::profiles::feet;
use crate::take::{Frame, Take};
use glam::Vec3;
use serde::Serialize;
use tonus_core::Drawn;
use tonus_core::authoring::{DrawnDetail, Rigid};
use tonus_formats::Fnv;

/// Metres at size 1: a foot of the ghost this near the ground is planted.
const PLANTED_HEIGHT: f32 = 0.03;
/// Seconds at a take's end over which jitter is measured.
const JITTER_SECONDS: f64 = 0.5;

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct Metrics {
    /// Of the bits of every drawn transform.
    pub hash: String,
    /// The mean angle between drawn and keyed rotation in the world.
    pub tracking_deg: f32,
    /// The bone whose body has the largest mean, and that mean.
    pub worst_bone: String,
    pub worst_bone_deg: f32,
    /// The mean distance between a drawn and a keyed body.
    pub tracking_m: f32,
    /// The bone whose body is ever furthest from its keys, and that distance.
    pub stray_bone: String,
    pub stray_m: f32,
    /// The deepest that any shape is in the ground or in anything fixed, or any visible vertex in a static's or a level's wall.
    pub penetration_m: f32,
    /// The widest gap in a simulated joint.
    pub stretch_m: f32,
    /// The most that the simulated way from the root to any body is longer than drawn, as a share of the longest way.
    pub stretch_share: f32,
    /// How far a foot that is planted in the ghost strays from it, along the ground.
    pub foot_slide_m: f32,
    /// The same while the character follows its keyframes, and is not limp or let go. `None` if it never does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub following_slide_m: Option<f32>,
    /// The furthest that a foot slides over the ground in one step, while the character follows its keyframes.
    pub ground_slide_m: f32,
    /// The mean speed over the last half second.
    pub jitter_mps: f32,
    /// The most that any thread of a cloth is longer than at rest, as a share, and the deepest that one is in a body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cloth_stretch_share: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cloth_depth_m: Option<f32>,
    /// Of the bits of every cloth's points. It is apart from `hash`, which is the same with and without cloth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cloth_hash: Option<String>,
}

/// FNV-1a over the bits of drawn transforms.
#[derive(Debug, Clone, Copy)]
pub struct PoseHash(Fnv);

impl Default for PoseHash {
    fn default() -> Self {
        Self(Fnv::BITS_64)
    }
}

impl PoseHash {
    pub fn add(&mut self, drawn: &Drawn) {
        for transform in drawn.world(0).iter().chain(drawn.local()) {
            self.add_numbers(&transform.translation);
            self.add_numbers(&transform.rotation);
        }
    }

    pub fn add_numbers(&mut self, numbers: &[f32]) {
        self.0 = self.0.with(numbers.iter().map(|number| number.to_bits()));
    }

    pub fn text(&self) -> String {
        format!("{:016x}", self.0.value())
    }
}

impl Take {
    pub fn metrics(&self) -> Metrics {
        self.metrics_of(|_| true)
    }

    /// With tracking and penetration over only some bodies.
    pub(crate) fn metrics_of(&self, is_chosen: impl Fn(usize) -> bool) -> Metrics {
        let ragdoll = self.shot.ragdoll();
        let (measurer, mut depths) = (Depths::new(self), Vec::new());
        let (feet, mut skids) = (feet(ragdoll), Skids::new(self));
        let (mut metrics, mut hash, mut frame) = (Metrics::default(), PoseHash::default(), Frame::default());
        let (mut cloth_hash, mut lengths) = (PoseHash::default(), Vec::new());
        let mut deviations = vec![0.0_f64; ragdoll.bodies.len()];
        let (mut distances, mut furthest) = (0.0_f64, 0);
        let (mut earlier, mut speeds): (Vec<Rigid>, Vec<f32>) = (Vec::new(), Vec::new());
        let frames = self.frame_times().len();
        let first_jitter_frame = frames.saturating_sub((JITTER_SECONDS * self.shot.fps).ceil() as usize);
        for (index, time) in self.frame_times().enumerate() {
            self.draw(time, measurer.needs_bones(), &mut frame);
            let bodies = frame.detail().bodies;
            hash.add(&frame.drawn);
            frame.cloths.iter().for_each(|points| cloth_hash.add_numbers(points.as_flattened()));
            if let Some([stretch, depth]) = self.cloth_faults(&frame) {
                metrics.cloth_stretch_share = Some(stretch.max(metrics.cloth_stretch_share.unwrap_or(0.0)));
                metrics.cloth_depth_m = Some(depth.max(metrics.cloth_depth_m.unwrap_or(0.0)));
            }
            deviations.iter_mut().zip(frame.deviations()).for_each(|(sum, angle)| *sum += f64::from(angle));
            for (body, distance) in frame.distances().enumerate().filter(|(body, _)| is_chosen(*body)) {
                distances += f64::from(distance);
                if distance > metrics.stray_m {
                    (furthest, metrics.stray_m) = (body, distance);
                }
            }
            measurer.measure(time, &frame, &mut depths);
            let chosen = (0..depths.len()).filter(|&body| is_chosen(body));
            metrics.penetration_m = chosen.map(|body| depths[body]).fold(metrics.penetration_m, f32::max);
            metrics.stretch_m = metrics.stretch_m.max(self.stretch(&frame));
            metrics.stretch_share = metrics.stretch_share.max(self.stretch_share(&frame, &mut lengths));
            // Feet that step by themselves are not meant to be where they are keyed.
            let steps = self.owners(time)[1].is_some();
            let slide = if steps { 0.0 } else { self.foot_slide(&frame, &feet) };
            metrics.foot_slide_m = metrics.foot_slide_m.max(slide);
            if metrics.following_slide_m.is_none_or(|most| slide > most) && self.is_following(time, &frame) {
                metrics.following_slide_m = Some(slide);
            }
            skids.add(self, time, &frame);
            if index >= first_jitter_frame {
                let moves =
                    bodies.iter().zip(&earlier).map(|(now, then)| now.position.distance(then.position));
                speeds.extend(moves.map(|metres| metres * self.shot.fps as f32));
            }
            earlier.clear();
            earlier.extend_from_slice(bodies);
        }
        let chosen = || (0..deviations.len()).filter(|&body| is_chosen(body));
        let worst = chosen().rev().max_by(|&a, &b| deviations[a].total_cmp(&deviations[b])).unwrap_or(0);
        let sum: f64 = chosen().map(|body| deviations[body]).sum();
        Metrics {
            hash: hash.text(),
            ground_slide_m: skids.longest(),
            cloth_hash: (!self.cloths.is_empty()).then(|| cloth_hash.text()),
            tracking_deg: (sum / (frames * chosen().count()) as f64) as f32,
            worst_bone: ragdoll.bodies[worst].bone.clone(),
            worst_bone_deg: (deviations[worst] / frames as f64) as f32,
            tracking_m: (distances / (frames * chosen().count()) as f64) as f32,
            stray_bone: ragdoll.bodies[furthest].bone.clone(),
            jitter_mps: speeds.iter().fold(0.0, |sum, speed| sum + speed) / speeds.len().max(1) as f32,
            ..metrics
        }
    }

    fn stretch(&self, frame: &Frame) -> f32 {
        (0..self.binding.bodies.len()).filter_map(|body| self.gap(frame, body)).fold(0.0, f32::max)
    }

    /// In a body's simulated joint, if it has one.
    pub(crate) fn gap(&self, frame: &Frame, body: usize) -> Option<f32> {
        let detail = frame.detail();
        let parent = self.binding.bodies[body].parent.filter(|_| !detail.states[body].cut)?;
        let anchor = detail.bodies[parent].seeing(&detail.bodies[body]).position;
        Some(detail.states[parent].simulated.point(anchor).distance(detail.states[body].simulated.position))
    }

    /// `lengths` is worked in: per body, the drawn and the simulated way from the root.
    fn stretch_share(&self, frame: &Frame, lengths: &mut Vec<[f32; 2]>) -> f32 {
        let (DrawnDetail { bodies, states, .. }, mut longest, mut gained) =
            (frame.detail(), f32::MIN_POSITIVE, 0.0_f32);
        lengths.clear();
        for (index, body) in self.binding.bodies.iter().enumerate() {
            let [drawn, simulated] = body.parent.map_or([0.0; 2], |parent| {
                [
                    lengths[parent][0] + bodies[index].position.distance(bodies[parent].position),
                    lengths[parent][1]
                        + states[index].simulated.position.distance(states[parent].simulated.position),
                ]
            });
            (longest, gained) = (longest.max(drawn), gained.max(simulated - drawn));
            lengths.push([drawn, simulated]);
        }
        gained / longest
    }

    pub(crate) fn foot_slide(&self, frame: &Frame, feet: &[usize]) -> f32 {
        let detail = frame.detail();
        let planted = |&&foot: &&usize| {
            let sole = self.binding.bodies[foot].deepest_point(&detail.ghost_bodies[foot], Vec3::Y);
            sole.y - self.shot.tread_under(sole) < PLANTED_HEIGHT * self.binding.size
        };
        let strayed = |&foot: &usize| {
            (detail.bodies[foot].position - detail.ghost_bodies[foot].position).with_y(0.0).length()
        };
        feet.iter().filter(planted).map(strayed).fold(0.0, f32::max)
    }
}
