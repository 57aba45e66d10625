//! Fences and power lines, as rods that are both drawn and collided with.

use crate::grid::lifted;
use crate::mesh::rgb;
use crate::noise::{mix, rng};
use crate::spline::stations;
use crate::{Fence, Mesh, Part, PowerLine, Recipe};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Metres between a fence's posts, at most.
const POST_SPACING: f32 = 2.4;
/// Shares of a fence's height.
const RAILS: [f32; 2] = [0.42, 0.82];
/// Metres that a post or pole goes into the ground, so that none floats on a slope.
const FOOTING: f32 = 0.4;
/// Metres from a pole to its outer wires.
const ARM: f32 = 0.95;
/// Straight pieces in a wire from one pole to the next.
const WIRE_PIECES: u32 = 12;
/// Metres. Thicker than a real wire, so that it shows, and holds a body.
const WIRE_RADIUS: f32 = 0.03;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rod {
    pub part: Part,
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Rod {
    pub fn middle(&self) -> Vec2 {
        self.ends[0].midpoint(self.ends[1]).xz()
    }

    /// Metres around its middle that trees, bushes and boulders keep clear of.
    pub fn clearance(&self) -> f32 {
        if self.part == Part::Wire { 4.5 } else { 1.6 }
    }

    pub fn draw(&self, mesh: &mut Mesh) {
        let (sides, color) = match self.part {
            Part::Wire => (4, rgb(44, 46, 52)),
            Part::Pole => (7, rgb(104, 82, 64)),
            Part::Rail => (5, rgb(164, 134, 98)),
            _ => (6, rgb(134, 106, 78)),
        };
        let weathering = mix(0.9, 1.08, rng(0, 0, (self.middle() + self.ends[0].y * 9.0).as_ivec2()).f32());
        mesh.tube(self.ends.map(|end| (end, self.radius)), sides, color * weathering);
    }
}

/// The ground under a place on the stage.
pub(crate) struct Footing {
    pub height: f32,
    /// Neither water nor road.
    pub is_free: bool,
}

/// `footing` is `None` off the stage.
pub(crate) fn rods(recipe: &Recipe, footing: &impl Fn(Vec2) -> Option<Footing>) -> Vec<Rod> {
    let mut rods = Vec::new();
    recipe.fences.iter().for_each(|fence| add_fence(&mut rods, fence, footing));
    recipe.power_lines.iter().for_each(|line| add_power_line(&mut rods, line, footing));
    rods
}

fn add_fence(rods: &mut Vec<Rod>, fence: &Fence, footing: &impl Fn(Vec2) -> Option<Footing>) {
    let foot = |place: Vec2| footing(place).filter(|it| it.is_free).map(|it| lifted(place, it.height));
    let feet: Vec<Option<Vec3>> = stations(&fence.points, POST_SPACING).into_iter().map(foot).collect();
    for &foot in feet.iter().flatten() {
        let ends = [foot - Vec3::Y * FOOTING, foot + Vec3::Y * fence.height];
        rods.push(Rod { part: Part::Post, ends, radius: 0.075 });
    }
    for pair in feet.windows(2) {
        if let [Some(from), Some(to)] = *pair
            && foot(from.midpoint(to).xz()).is_some()
        {
            let ends = |share: f32| [from, to].map(|foot| foot + Vec3::Y * fence.height * share);
            rods.extend(RAILS.map(|share| Rod { part: Part::Rail, ends: ends(share), radius: 0.05 }));
        }
    }
}

fn add_power_line(rods: &mut Vec<Rod>, line: &PowerLine, footing: &impl Fn(Vec2) -> Option<Footing>) {
    let places = stations(&line.points, line.span);
    let mut last: Option<[Vec3; 3]> = None;
    for (index, &place) in places.iter().enumerate() {
        let Some(ground) = footing(place) else {
            last = None;
            continue;
        };
        // The wires cross water and roads in one longer span.
        if !ground.is_free {
            continue;
        }
        let along = places[(index + 1).min(places.len() - 1)] - places[index.saturating_sub(1)];
        let arm = lifted(along.normalize_or(Vec2::X).perp() * ARM, 0.0);
        let top = lifted(place, ground.height + line.height);
        let cross = top - Vec3::Y * 0.6;
        let hooks = [cross - arm, top, cross + arm].map(|it| it + Vec3::Y * 0.22);
        let mut add = |ends: [Vec3; 2], radius: f32| rods.push(Rod { part: Part::Pole, ends, radius });
        add([lifted(place, ground.height - FOOTING), top], 0.14);
        for side in [-arm, arm] {
            add([cross, cross + side * 1.15], 0.07);
            add([cross - Vec3::Y * 0.7, cross + side * 0.65], 0.035);
        }
        hooks.iter().for_each(|&hook| add([hook - Vec3::Y * 0.22, hook], 0.05));
        for (from, to) in last.into_iter().flatten().zip(hooks) {
            // A parabola, which is within a centimetre of the catenary at a wire's usual sag.
            let point = |piece: u32| {
                let share = piece as f32 / WIRE_PIECES as f32;
                from.lerp(to, share) - Vec3::Y * line.sag * 4.0 * share * (1.0 - share)
            };
            let piece =
                |it: u32| Rod { part: Part::Wire, ends: [point(it), point(it + 1)], radius: WIRE_RADIUS };
            rods.extend((0..WIRE_PIECES).map(piece));
        }
        last = Some(hooks);
    }
}
