//! One aiming arm. The poses give its elbow, its wrist and its roll, and the shoulder makes up the rest exactly.

use super::find;
use super::poses::{Sample, unrolled};
use super::posing::{Posing, Segment};
use crate::layers::constants::NEAREST_TARGET;
use crate::layers::footage::Sources;
use crate::math::{Rigid, about_z, slerp};
use crate::tuning::aim::{Aim, AimArm, AimPose};
use crate::{Error, Hand};
use glam::{Mat3, Quat, Vec3, Vec4};

#[derive(Debug, Clone)]
pub(crate) struct Arm {
    /// The upper arm, the lower arm and the hand, each with Z along it and Y on the side that the elbow bends to.
    segments: [Segment; 3],
    /// The top of the trunk, with the axes of rest space.
    chest: Option<Segment>,
    /// The collarbone, twist bones and fingers, which only authored poses move.
    extras: Vec<usize>,
    samples: Vec<Sample>,
    /// Metres from the shoulder to the muzzle, with the arm straight.
    pub(super) length: f32,
    /// In the hand bone's frame.
    muzzle: Vec3,
}

impl Arm {
    pub(super) fn new(arm: &AimArm, chest: Option<Segment>, rest: &Posing) -> Result<Self, Error> {
        let skeleton = rest.skeleton;
        let bones =
            [find(skeleton, &arm.bones[0])?, find(skeleton, &arm.bones[1])?, find(skeleton, &arm.bones[2])?];
        let is_below =
            |bone: usize, above: usize| skeleton.chain(bone).skip(1).any(|ancestor| ancestor == above);
        let [shoulder, elbow, wrist] = bones.map(|bone| rest.frame(bone));
        let spans = [elbow.position - shoulder.position, wrist.position - elbow.position, arm.barrel.into()];
        let is_chain = is_below(bones[1], bones[0]) && is_below(bones[2], bones[1]);
        if !is_chain || spans.iter().any(|span| span.try_normalize().is_none()) {
            let reason = "each bone must be below the one before it, and apart from it. Choose the upper arm, the lower arm and the hand";
            return Err(Error::invalid(format!("aim, the arm of \"{}\"", arm.bones[2]), reason));
        }
        // Elbows bend forward from a rest pose, and thumbs point the same way.
        let hinge = Vec3::Z.cross(spans[0]).normalize_or(Vec3::X);
        let segments = [0, 1, 2].map(|joint| {
            let along = spans[joint].normalize();
            let top = along.cross(hinge).normalize_or(along.any_orthonormal_vector());
            Segment::new(rest, bones[joint], Quat::from_mat3(&Mat3::from_cols(top.cross(along), top, along)))
        });
        let is_collarbone =
            |bone| is_below(bones[0], bone) && chest.is_some_and(|chest| is_below(bone, chest.bone));
        let is_extra =
            |&bone: &usize| !bones.contains(&bone) && (is_below(bone, bones[0]) || is_collarbone(bone));
        Ok(Self {
            segments,
            chest,
            extras: (0..skeleton.bone_count()).filter(is_extra).collect(),
            samples: Vec::new(),
            length: spans[0].length() + spans[1].length() + Vec3::from(arm.muzzle).length(),
            muzzle: wrist.rotation.conjugate() * Vec3::from(arm.muzzle),
        })
    }

    /// Reads the poses that the tuning has for it, and generates the rest.
    pub(super) fn sample_poses(&mut self, hand: Hand, aim: &Aim, sources: &Sources) -> Result<(), Error> {
        for pose in AimPose::ALL {
            self.samples.push(match aim.poses.get(&pose) {
                Some(source) => {
                    let mut pose = sources.pose(&format!("aim pose \"{}\"", pose.label()), source)?;
                    self.sample_of(&Posing { skeleton: sources.skeleton, pose: &mut pose })
                }
                None => Sample::generated(Some(pose), hand),
            });
        }
        if !aim.poses.contains_key(&AimPose::BackLeft) || !aim.poses.contains_key(&AimPose::BackRight) {
            self.samples.push(Sample::generated(None, hand));
        }
        Ok(())
    }

    fn sample_of(&self, posing: &Posing) -> Sample {
        let [upper, lower, hand] = self.segments.map(|segment| posing.axes(segment));
        let extras = self.extras.iter().map(|&bone| Quat::from_array(posing.pose[bone].rotation)).collect();
        let bends = [upper.conjugate() * lower, lower.conjugate() * hand];
        Sample::new(self.chest_axes(posing).conjugate() * hand, bends, extras)
    }

    pub(super) fn shoulder(&self) -> usize {
        self.segments[0].bone
    }

    /// The hand's bone, and in its frame the muzzle, with Z along the barrel.
    pub fn barrel(&self) -> (usize, Rigid) {
        (self.segments[2].bone, Rigid::new(self.muzzle, self.segments[2].bone_from_segment))
    }

    fn chest_axes(&self, posing: &Posing) -> Quat {
        self.chest.map_or(Quat::IDENTITY, |chest| posing.axes(chest))
    }

    /// `target` is in the root's space.
    pub(super) fn point(&self, posing: &mut Posing, target: Vec3, weight: f32) {
        let before = self.segments.map(|segment| Quat::from_array(posing.pose[segment.bone].rotation));
        let chest = self.chest_axes(posing);
        let direction =
            (chest.conjugate() * (target - posing.frame(self.shoulder()).position)).normalize_or(Vec3::Z);
        let total: f32 = self.samples.iter().map(|sample| sample.nearness(direction)).sum();
        let shares = self.samples.iter().map(|sample| (sample, sample.nearness(direction) / total));

        for (index, &bone) in self.extras.iter().enumerate() {
            let under = Vec4::from(posing.pose[bone].rotation);
            let pulls = shares.clone().filter_map(|(sample, share)| {
                let authored = Vec4::from(*sample.extras.get(index)?);
                Some((authored * authored.dot(under).signum() - under) * share * weight)
            });
            posing.pose[bone].rotation = (under + pulls.sum::<Vec4>()).normalize_or(under).to_array();
        }
        let [elbow, wrist] = [0, 1].map(|joint| {
            let sum: Vec4 =
                shares.clone().map(|(sample, share)| Vec4::from(sample.bends[joint]) * share).sum();
            Quat::from_vec4(sum.normalize_or(Vec4::W))
        });
        let roll = shares.map(|(sample, share)| sample.roll_toward(direction) * share).sum();
        let hand = chest * unrolled(direction) * about_z(roll);
        let lower = hand * wrist.conjugate();
        for (segment, axes) in self.segments.into_iter().zip([lower * elbow.conjugate(), lower, hand]) {
            posing.set_axes(segment, axes);
        }
        self.correct(posing, target, chest * direction);

        for (segment, before) in self.segments.iter().zip(before) {
            let rotation = &mut posing.pose[segment.bone].rotation;
            *rotation = slerp(before, Quat::from_array(*rotation), weight).to_array();
        }
    }

    /// The barrel is now parallel to the line from the shoulder, but beside it. This swings the arm until the
    /// point of the barrel's line that is as far from the shoulder as the target lies on the target.
    fn correct(&self, posing: &mut Posing, target: Vec3, direction: Vec3) {
        let (shoulder, (hand, barrel)) = (posing.frame(self.shoulder()).position, self.barrel());
        let barrel = posing.frame(hand) * barrel;
        let (muzzle, along) = (barrel.position - shoulder, barrel.rotation * Vec3::Z);
        let range = target.distance(shoulder).max(NEAREST_TARGET * self.length);
        let aside = muzzle.reject_from_normalized(along) / range;
        let struck = aside + along * (1.0 - aside.length_squared()).max(0.0).sqrt();
        let wanted = (target - shoulder).normalize_or(direction);
        let arc = struck.cross(wanted).extend(1.0 + struck.dot(wanted));
        posing.turn(self.shoulder(), Quat::from_vec4(arc.normalize_or(Vec4::W)));
    }
}
