//! Any character's legs, back and head, found from its bodies' roles.

use super::biped::{Biped, HUMAN_LEG};
use crate::binding::Binding;
use crate::math::Rigid;
use crate::tuning::hits::Zone;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A limb's end that rests within this share of the height from the floor is a foot.
const FOOT_HEIGHT: f32 = 0.04;
/// Of a leg's length: a knee that is further out of line at rest shows which way it bends.
const BENT: f32 = 0.05;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Leg {
    pub upper: usize,
    pub lower: usize,
    /// The next below, and the one that stands. Both are `lower` where a leg has only two bodies.
    pub end: usize,
    pub foot: usize,
    /// They keep their keys under the foot.
    toes: Vec<usize>,
    /// Where the lower part ends, in the frame of `end`.
    ankle: Vec3,
    pub knee_ahead: Vec3,
    pub length: f32,
    /// The legs of one group step together: a biped's left is 0, and four legs pair across.
    pub group: usize,
}

/// The parts of a character that behaviours move.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Figure {
    pub(crate) legs: Vec<Leg>,
    pub(crate) biped: Option<Biped>,
    /// Metres from hip to ankle, or what stands in for that.
    pub(crate) leg: f32,
    /// How many times longer than a human it takes over anything.
    pub(crate) pace: f32,
    /// The root body's height at rest.
    pub(crate) standing: f32,
    /// From the root's child up to the chest, and from there to the head.
    pub(crate) spine: Vec<usize>,
    pub(crate) neck: Vec<usize>,
    pub(crate) zones: Vec<Zone>,
    /// Per body: whether behaviours drive it. A tail or an ear keeps its profile's values.
    pub(crate) is_driven: Vec<bool>,
}

/// A body's role, without its side.
fn part(binding: &Binding, body: usize) -> &str {
    let role = binding.tuning.0.ragdoll.bodies[body].role.as_deref().unwrap_or_default();
    role.strip_prefix("left").or(role.strip_prefix("right")).unwrap_or(role)
}

fn is_of_a_limb(part: &str) -> bool {
    matches!(part, "UpperArm" | "LowerArm" | "Hand" | "UpperLeg" | "LowerLeg" | "Foot" | "Toes" | "limb")
}

impl Leg {
    fn of(binding: &Binding, foot: usize) -> Option<Self> {
        let mut chain: Vec<usize> =
            binding.chain(foot).take_while(|&it| is_of_a_limb(part(binding, it))).collect();
        let (upper, lower) = (chain.pop().filter(|&upper| upper > 0)?, chain.pop()?);
        let end = chain.pop().unwrap_or(lower);
        let ankle = if end == lower {
            binding.bodies[end].deepest_point(&Rigid::IDENTITY, Vec3::Y)
        } else {
            Vec3::ZERO
        };
        let [hip, knee, below] = [upper, lower, end].map(|body| binding.rest[body].position);
        let length = hip.distance(knee) + knee.distance(below + ankle);
        let bend = (knee - hip).reject_from_normalized((below + ankle - hip).try_normalize()?);
        let usual = if part(binding, upper) == "UpperArm" { Vec3::NEG_Z } else { Vec3::Z };
        let knee_ahead = if bend.length() > BENT * length { bend.normalize() } else { usual };
        Some(Self { upper, lower, end, foot, toes: Vec::new(), ankle, knee_ahead, length, group: 0 })
    }

    fn all(binding: &Binding) -> Vec<Self> {
        let is_foot = |&body: &usize| {
            let lowest =
                binding.rest[body].position + binding.bodies[body].deepest_point(&Rigid::IDENTITY, Vec3::Y);
            let is_end = binding.bodies.iter().all(|other| other.parent != Some(body));
            let is_low = lowest.y < FOOT_HEIGHT * binding.tuning.0.ragdoll.height;
            !binding.bodies[body].passenger && (part(binding, body) == "Foot" || is_end && is_low)
        };
        let mut legs: Vec<Self> = Vec::new();
        for leg in (1..binding.bodies.len()).filter(is_foot).filter_map(|foot| Self::of(binding, foot)) {
            match legs.iter_mut().find(|known| known.upper == leg.upper) {
                Some(known) => known.toes.push(leg.foot),
                None => legs.push(leg),
            }
        }
        let hips: Vec<Vec3> = legs.iter().map(|leg| binding.rest[leg.upper].position).collect();
        let middle = hips.iter().map(|hip| hip.x).sum::<f32>() / hips.len() as f32;
        for (leg, hip) in legs.iter_mut().zip(&hips) {
            let ahead = hips.iter().filter(|other| (other.x < middle) == (hip.x < middle) && other.z > hip.z);
            leg.group = (usize::from(hip.x < middle) + ahead.count()) % 2;
        }
        legs
    }

    pub fn ankle(&self, frames: &[Rigid]) -> Vec3 {
        frames[self.end].point(self.ankle)
    }

    /// The foot and its toes.
    pub fn soles(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.foot).chain(self.toes.iter().copied())
    }

    /// The point of those that lies furthest along `way`.
    pub fn furthest(&self, binding: &Binding, frames: &[Rigid], way: Vec3) -> Vec3 {
        let points = self.soles().map(|body| binding.bodies[body].deepest_point(&frames[body], -way));
        points.max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or_default()
    }
}

impl Figure {
    /// Finds them.
    pub fn new(binding: &Binding) -> Self {
        let (bodies, legs, biped) = (&binding.bodies, Leg::all(binding), Biped::new(binding).ok());
        let find =
            |role: &str| (1..bodies.len()).find(|&it| part(binding, it) == role && !bodies[it].passenger);
        let chest = ["upperChest", "chest", "spine"].into_iter().find_map(find).unwrap_or(0);
        let up_to = |top: usize, from: usize| {
            let mut run: Vec<usize> = binding.chain(top).take_while(|&it| it != from && it > 0).collect();
            run.reverse();
            run
        };
        let (spine, neck) = (up_to(chest, 0), up_to(find("head").or(find("neck")).unwrap_or(0), chest));
        let zone = |body: usize| {
            let own = |above: usize| match part(binding, above) {
                _ if legs.iter().any(|leg| leg.upper == above) => Some(Zone::Legs),
                "UpperLeg" => Some(Zone::Legs),
                "UpperArm" => Some(Zone::Arms),
                "neck" | "head" => Some(Zone::Head),
                _ => None,
            };
            binding.chain(body).find_map(own).unwrap_or(Zone::Trunk)
        };
        let mut is_driven = vec![false; bodies.len()];
        let is_end = |&body: &usize| is_of_a_limb(part(binding, body)) && !bodies[body].passenger;
        for end in (0..bodies.len()).filter(is_end).chain([chest]).chain(neck.last().copied()) {
            binding.chain(end).for_each(|body| is_driven[body] = true);
        }
        let leg = legs.iter().map(|leg| leg.length).reduce(f32::min).unwrap_or(HUMAN_LEG * binding.size);
        Self {
            zones: (0..bodies.len()).map(zone).collect(),

            standing: binding.rest[0].position.y.max(0.1 * leg),
            // A figure on short legs is not as quick as they alone would make it.
            pace: (leg.max(0.7 * HUMAN_LEG * binding.size) / HUMAN_LEG).sqrt(),
            leg,
            legs,
            biped,
            spine,
            neck,
            is_driven,
        }
    }

    /// Metres: its leg, unless that is very short for its size.
    pub(crate) fn stature(&self) -> f32 {
        self.pace * self.pace * HUMAN_LEG
    }

    pub(crate) fn chest(&self) -> usize {
        self.spine.last().copied().unwrap_or(0)
    }

    pub(crate) fn head(&self) -> usize {
        self.neck.last().copied().unwrap_or(self.chest())
    }

    /// Whether a body is driven, and is neither the root nor in a leg.
    pub(crate) fn is_upper(&self, body: usize) -> bool {
        body > 0 && self.is_driven[body] && self.zones[body] != Zone::Legs
    }
}
