//! Edits to a joint's limit, and the range that the clips really use.

use crate::Library;
use crate::edit::fitting::ball;
use crate::model::anatomy::best;
use crate::model::block::Block;
use glam::{Quat, Vec3};
use std::f32::consts::PI;
use std::f32::consts::TAU;
use tonus_core::authoring::Ragdoll;
use tonus_core::authoring::{Binding, Limit, world_from_bones};

/// Degrees. A narrower cone is a hinge's play.
const HINGE_SWING: f32 = 15.0;
/// Degrees of a new hinge's play and bend, and of a new cone's half-angle and twist.
const NEW_HINGE: [f32; 2] = [7.0, 60.0];
const NEW_CONE: [f32; 2] = [45.0, 20.0];
/// Degrees. A joint that is bent further than this at rest, as an ankle is, has no straight to be read from.
const SQUARE_AT_REST: f32 = 55.0;
/// Of a cone's tour, the part that goes round its rim.
const RIM_SHARE: f32 = 0.7;
/// Degrees by which a fitted limit clears the clips.
const MARGIN: f32 = 4.0;
/// Poses a second, and the most over all clips: enough to outline a range, and quick on a large rig.
const SAMPLE_RATE: f32 = 30.0;
const MOST_SAMPLES: usize = 2400;
const LEAST_SAMPLES_PER_CLIP: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JointKind {
    Free,
    Cone,
    Hinge,
}

/// One end of a limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Swing,
    LeastTwist,
    GreatestTwist,
}

impl JointKind {
    pub fn of(limit: Option<&Limit>) -> Self {
        match limit {
            None => Self::Free,
            Some(limit) if limit.swing < HINGE_SWING => Self::Hinge,
            Some(_) => Self::Cone,
        }
    }

    /// A limit around the rest pose for a body that runs along `limb`. A hinge takes the axis that the joint's
    /// `turns` in the clips are mostly about.
    pub fn limit(self, limb: Vec3, turns: &[Quat]) -> Option<Limit> {
        let limb = limb.normalize_or(Vec3::Y);
        match self {
            Self::Free => None,
            Self::Cone => Some(cone_along(limb)),
            Self::Hinge => {
                let bends = turns.iter().map(|turn| limb.cross(*turn * limb));
                let axis = bends.fold(Vec3::ZERO, |sum, bend| sum + bend * sum.dot(bend).signum());
                let axis = axis.normalize_or(limb.any_orthonormal_vector());
                Some(ball(axis, Quat::IDENTITY, NEW_HINGE[0], NEW_HINGE[1]))
            }
        }
    }
}

pub(super) fn cone_along(limb: Vec3) -> Limit {
    ball(limb, Quat::IDENTITY, NEW_CONE[0], NEW_CONE[1])
}

impl Stop {
    pub fn degrees(self, limit: &Limit) -> f32 {
        match self {
            Self::Swing => limit.swing,
            Self::LeastTwist => limit.twist[0],
            Self::GreatestTwist => limit.twist[1],
        }
    }

    /// Moves it as near to `degrees` as it can go. A cone stays a cone and a hinge a hinge.
    pub fn set(self, limit: &mut Limit, degrees: f32) {
        let degrees = (degrees * 100.0).round() / 100.0;
        match self {
            Self::Swing if limit.swing < HINGE_SWING => limit.swing = degrees.clamp(0.0, HINGE_SWING - 1.0),
            Self::Swing => limit.swing = degrees.clamp(HINGE_SWING, 180.0),
            Self::LeastTwist => limit.twist[0] = degrees.min(limit.twist[1]).max(-180.0),
            Self::GreatestTwist => limit.twist[1] = degrees.max(limit.twist[0]).min(180.0),
        }
    }
}

/// How a limit's twist reads on the body: a hinge's from the straight limb, with its bend positive, and a cone's from
/// the rest pose. The limit itself counts from the middle of its range.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Protractor {
    /// The twist in degrees that reads as 0.
    zero: f32,
    /// 1, or -1 if the twist falls as the joint bends.
    sign: f32,
}

impl Protractor {
    pub fn of(ragdoll: &Ragdoll, body: usize, limit: &Limit) -> Self {
        let at_rest = angles(limit, Quat::IDENTITY)[1];
        if JointKind::of(Some(limit)) != JointKind::Hinge {
            return Self { zero: at_rest, sign: 1.0 };
        }
        let (place, own) = (|body: usize| Vec3::from(ragdoll.bodies[body].rest), &ragdoll.bodies[body]);
        let child = (0..ragdoll.bodies.len()).find(|&other| ragdoll.parent_of(other) == Some(body));
        let limb = child.map_or(Block::around(&own.shape).frame.position, |child| place(child) - place(body));
        let above = place(body) - place(ragdoll.parent_of(body).unwrap_or(body));
        let axis = Quat::from_array(limit.frame).normalize() * Vec3::X;
        let [limb, above] = [limb, above].map(|line| line.reject_from_normalized(axis));
        let to_straight = libm::atan2f(limb.cross(above).dot(axis), limb.dot(above)).to_degrees();
        let zero = at_rest + if to_straight.abs() < SQUARE_AT_REST { to_straight } else { 0.0 };
        Self { zero, sign: if zero > 0.0 { -1.0 } else { 1.0 } }
    }

    /// The stops that read as the least and as the most.
    pub fn stops(self) -> [Stop; 2] {
        if self.sign > 0.0 {
            [Stop::LeastTwist, Stop::GreatestTwist]
        } else {
            [Stop::GreatestTwist, Stop::LeastTwist]
        }
    }

    /// To a tenth of a degree.
    pub fn reading(self, twist: f32) -> f32 {
        ((twist - self.zero) * self.sign * 10.0).round() / 10.0 + 0.0
    }

    pub fn twist(self, reading: f32) -> f32 {
        reading * self.sign + self.zero
    }
}

/// A body's rotation in its parent's frame, `share` of the way through a tour of its limit: a hinge goes from end to
/// end and back, and a cone round its rim and then through its twist.
pub fn swept(limit: &Limit, share: f32) -> Quat {
    let twisted = |share: f32| {
        Quat::from_rotation_x((limit.twist[0] + (limit.twist[1] - limit.twist[0]) * share).to_radians())
    };
    let wave = |share: f32| libm::sinf(share * TAU);
    let turn = if JointKind::of(Some(limit)) == JointKind::Hinge {
        twisted(0.5 + 0.5 * wave(2.0 * share))
    } else if share < RIM_SHARE {
        let round = share / RIM_SHARE;
        let out = (8.0 * round.min(1.0 - round)).min(1.0);
        let axis = Quat::from_rotation_x(TAU * (round * 8.0 - 1.0).clamp(0.0, 6.0) / 6.0) * Vec3::Z;
        Quat::from_axis_angle(axis, out * limit.swing.to_radians()) * twisted(0.5)
    } else {
        twisted(0.5 + 0.5 * wave((share - RIM_SHARE) / (1.0 - RIM_SHARE)))
    };
    middle(limit) * turn * Quat::from_array(limit.frame).normalize().conjugate()
}

/// The middle of the range, in the parent body's frame. X is the cone's or the hinge's axis.
pub fn middle(limit: &Limit) -> Quat {
    (Quat::from_array(limit.center) * Quat::from_array(limit.frame)).normalize()
}

/// Turns the whole range, by a turn in the parent body's frame. A hinge's axis turns in both bodies, so that the
/// rest pose stays on it.
pub fn turn_range(limit: &mut Limit, turn: Quat) {
    let aimed = turn * middle(limit);
    if JointKind::of(Some(limit)) == JointKind::Hinge {
        let frame = Quat::from_array(limit.frame).normalize();
        let tilt = Quat::from_rotation_arc(middle(limit) * Vec3::X, aimed * Vec3::X);
        limit.frame = (tilt * frame).normalize().to_array();
    }
    limit.center = (aimed * Quat::from_array(limit.frame).conjugate()).normalize().to_array();
}

/// The degrees of swing and of twist at which a joint stands, given the child's rotation in its parent's frame.
pub fn angles(limit: &Limit, rotation: Quat) -> [f32; 2] {
    let turn = middle(limit).conjugate() * rotation * Quat::from_array(limit.frame).normalize();
    let turn = if turn.w < 0.0 { -turn } else { turn };
    [libm::atan2f(libm::hypotf(turn.y, turn.z), libm::hypotf(turn.x, turn.w)), libm::atan2f(turn.x, turn.w)]
        .map(|half| (2.0 * half).to_degrees())
}

pub fn admits(limit: &Limit, rotation: Quat) -> bool {
    let [swing, twist] = angles(limit, rotation);
    swing <= limit.swing && (limit.twist[0]..=limit.twist[1]).contains(&twist)
}

/// Closes or opens a limit until it just holds the rest pose and `turns`. A cone is centred on them first.
pub fn fit_to(limit: &mut Limit, turns: &[Quat]) {
    let turns = || turns.iter().copied().chain([Quat::IDENTITY]);
    if JointKind::of(Some(limit)) == JointKind::Cone {
        let axis = Quat::from_array(limit.frame).normalize() * Vec3::X;
        let directions: Vec<Vec3> = turns().map(|turn| turn * axis).collect();
        // Ever smaller steps toward the furthest direction close in on the narrowest cone.
        let center = (2..64).fold(axis, |center, step| {
            let furthest = best(&directions, |direction| -direction.dot(center));
            center.lerp(*furthest.unwrap_or(&center), 1.0 / step as f32).normalize_or(center)
        });
        turn_range(limit, Quat::from_rotation_arc(middle(limit) * Vec3::X, center));
    }
    let (mut swing, mut twist) = (0.0_f32, [180.0_f32, -180.0_f32]);
    for [swung, twisted] in turns().map(|turn| angles(limit, turn)) {
        (swing, twist) = (swing.max(swung), [twist[0].min(twisted), twist[1].max(twisted)]);
    }
    Stop::Swing.set(limit, (swing + MARGIN).ceil());
    limit.twist = [(twist[0] - MARGIN).floor().max(-180.0), (twist[1] + MARGIN).ceil().min(180.0)];
}

/// The same range on the other side of the character.
pub(super) fn mirrored(limit: Limit) -> Limit {
    let reflected = |[x, y, z, w]: [f32; 4]| Quat::from_xyzw(x, -y, -z, w);
    // A reflection turns X about, and the half turn points it along the limb again.
    Limit {
        frame: (reflected(limit.frame) * Quat::from_rotation_y(PI)).to_array(),
        center: reflected(limit.center).to_array(),
        swing: limit.swing,
        twist: [-limit.twist[1], -limit.twist[0]],
    }
}

/// Per body: its rotation in its parent body's frame, on poses from every clip. The root has none.
pub fn turns_in_clips(library: &Library, binding: &Binding) -> Vec<Vec<Quat>> {
    let (skeleton, mut frames) = (&binding.skeleton, Vec::new());
    let mut turns = vec![Vec::new(); binding.bodies.len()];
    let most = (MOST_SAMPLES / library.motions.len().max(1)).max(LEAST_SAMPLES_PER_CLIP);
    for motion in &library.motions {
        let gaps = ((motion.duration() * SAMPLE_RATE) as usize).clamp(1, most);
        for sample in 0..=gaps {
            let mut pose = skeleton.rest_pose().to_vec();
            let root = motion.sample(f64::from(motion.duration()) * sample as f64 / gaps as f64, &mut pose);
            binding.place_bodies(&world_from_bones(skeleton, &pose, &root), &mut frames);
            for ((body, frame), turns) in binding.bodies.iter().zip(&frames).zip(&mut turns) {
                turns.extend(body.parent.map(|parent| frames[parent].rotation.conjugate() * frame.rotation));
            }
        }
    }
    turns
}
