//! A take on VRM's humanoid, as a VRM animation holds it: bones that only turn, from a T-pose with the world's axes.

use super::losses::listed;
use crate::Document;
use crate::model::anatomy::{Part, Role, Side};
use crate::model::clips::rest_from_t_pose;
use crate::model::error::invalid;
use glam::{Quat, Vec3};
use std::path::Path;
use tonus_core::authoring::{Rigid, rest_from_bones, world_from_bones};
use tonus_core::{Bone, Error, Skeleton, Transform};
use tonus_formats::Rig;

/// Metres at size 1, and radians. A bone that is off by less has lost nothing that shows.
const UNSEEN: (f32, f32) = (0.005, 0.01);

pub(super) struct Humanoid {
    /// Its bones are named for their roles, and the first is the hips.
    pub rig: Rig,
    /// Per bone: the project's bone that it follows, and what turns that one's rotation in the world into its own.
    sources: Vec<(usize, Quat)>,
    size: f32,
}

impl Humanoid {
    /// `output` is for the message if the rig is no humanoid.
    pub(super) fn of(document: &Document, output: &Path) -> Result<Self, Error> {
        let (library, size) = (&document.library, document.project.tuning.ragdoll.size());
        let find = |role: Role| role.find(&library.roles);
        let missing = missing_roles(document).join(", ");
        if !missing.is_empty() {
            let reason = format!(
                "a VRM animation needs a humanoid, and no bone of this rig has the role {missing}. Correct its roles, \
                 or end the name in .glb"
            );
            return Err(invalid(output.display().to_string(), reason));
        }
        let rest: Vec<Rigid> = rest_from_bones(&library.rig.skeleton).iter().map(Rigid::of).collect();
        // A VRM's rest pose is its T-pose by definition, so it must play its own bake exactly.
        let straightening = match library.source.rig.vrm {
            Some(_) => vec![Quat::IDENTITY; rest.len()],
            None => rest_from_t_pose(&library.source.rig, &library.roles, document.project.placement),
        };
        // The format moves the eyes only by a gaze.
        let roles = Role::all().filter(|role| role.is_unique() && !matches!(role, Role::Sided(_, Part::Eye)));
        let found: Vec<(Role, usize)> = roles.filter_map(|role| Some((role, find(role)?))).collect();
        let bone = |&(role, source): &(Role, usize)| {
            let mut lineage = std::iter::successors(above(role), |&role| above(role));
            let parent = lineage.find_map(|role| found.iter().position(|(other, _)| *other == role));
            let offset = parent.map_or(rest[source].position, |parent| {
                let parent = found[parent].1;
                straightening[parent].inverse() * (rest[source].position - rest[parent].position)
            });
            Bone {
                name: role.name().to_owned(),
                parent,
                rest: Transform::from_translation(offset.to_array()),
            }
        };
        let skeleton = Skeleton::new(found.iter().map(bone).collect::<Vec<_>>())?;
        let sources =
            found.iter().map(|&(_, bone)| (bone, rest[bone].rotation.inverse() * straightening[bone]));
        Ok(Self { rig: Rig::new(skeleton), sources: sources.collect(), size })
    }

    /// Its poses for those of the project's `skeleton`, with a warning for what they lose of the take `name`.
    pub(super) fn follow(
        &self,
        skeleton: &Skeleton,
        poses: &[Vec<Transform>],
        name: &str,
        warnings: &mut Vec<String>,
    ) -> Vec<Vec<Transform>> {
        let (own, mut furthest) = (&self.rig.skeleton, (0.0, 0));
        let follow = |pose: &Vec<Transform>| {
            let world = world_from_bones(skeleton, pose, &Transform::IDENTITY);
            let turned = |&(bone, turn): &(usize, Quat)| Rigid::of(&world[bone]).rotation * turn;
            let turns: Vec<Quat> = self.sources.iter().map(turned).collect();
            let mut followed = own.rest_pose().to_vec();
            followed[0].translation = world[self.sources[0].0].translation.into();
            for ((bone, parent), turn) in followed.iter_mut().zip(own.parents()).zip(&turns) {
                bone.rotation = parent.map_or(*turn, |it| turns[it].inverse() * *turn).normalize().to_array();
            }
            for (placed, &(bone, _)) in
                world_from_bones(own, &followed, &Transform::IDENTITY).iter().zip(&self.sources)
            {
                let miss = Vec3::from(placed.translation).distance(world[bone].translation.into());
                furthest = if miss > furthest.0 { (miss, bone) } else { furthest };
            }
            followed
        };
        let followed = poses.iter().map(follow).collect();
        if furthest.0 > UNSEEN.0 * self.size {
            let (millimetres, bone) = (1000.0 * furthest.0, &skeleton.names()[furthest.1]);
            warnings.push(format!(
                "A VRM animation only turns the humanoid's bones, so in {name} \"{bone}\" is up to {millimetres:.0} mm from the take."
            ));
        }
        let dropped = self.dropped_bones(skeleton, poses);
        if !dropped.is_empty() {
            let dropped = listed(&dropped);
            warnings.push(format!("A VRM animation cannot keep these bones' motion in {name}: {dropped}."));
        }
        followed
    }

    /// The bones that turn, and are neither the humanoid's nor above one that is.
    fn dropped_bones<'a>(&self, skeleton: &'a Skeleton, poses: &[Vec<Transform>]) -> Vec<&'a str> {
        let mut is_kept = vec![false; skeleton.bone_count()];
        for &(bone, _) in &self.sources {
            std::iter::successors(Some(bone), |&bone| skeleton.parents()[bone])
                .for_each(|bone| is_kept[bone] = true);
        }
        let moves = |bone: usize| {
            let rest = Rigid::from(&skeleton.rest_pose()[bone]);
            poses.iter().map(|pose| Rigid::from(&pose[bone])).any(|posed| {
                posed.angle_to(&rest) > UNSEEN.1
                    || posed.position.distance(rest.position) > UNSEEN.1 * rest.position.length()
            })
        };
        let dropped = (0..is_kept.len()).filter(|&bone| !is_kept[bone] && moves(bone));
        dropped.map(|bone| &*skeleton.names()[bone]).collect()
    }
}

/// The roles that VRM requires and the rig lacks.
pub(super) fn missing_roles(document: &Document) -> Vec<&'static str> {
    let limbs = |side| Part::ARM.into_iter().chain(Part::LEG).map(move |part| Role::Sided(side, part));
    let required =
        [Role::Hips, Role::Spine, Role::Head].into_iter().chain(Side::BOTH.into_iter().flat_map(limbs));
    required.filter(|role| role.find(&document.library.roles).is_none()).map(Role::name).collect()
}

/// A role's parent in a humanoid that has every bone.
fn above(role: Role) -> Option<Role> {
    Some(match role {
        Role::Jaw => Role::Head,
        Role::Sided(_, Part::Shoulder) => Role::UpperChest,
        Role::Sided(_, Part::UpperLeg) => Role::Hips,
        Role::Sided(side, Part::UpperArm) => Role::Sided(side, Part::Shoulder),
        Role::Sided(side, Part::LowerArm) => Role::Sided(side, Part::UpperArm),
        Role::Sided(side, Part::Hand) => Role::Sided(side, Part::LowerArm),
        Role::Sided(side, Part::LowerLeg) => Role::Sided(side, Part::UpperLeg),
        Role::Sided(side, Part::Foot) => Role::Sided(side, Part::LowerLeg),
        Role::Sided(side, Part::Toes) => Role::Sided(side, Part::Foot),
        Role::Finger(side, _, 0) => Role::Sided(side, Part::Hand),
        Role::Finger(side, finger, joint) => Role::Finger(side, finger, joint - 1),
        trunk => Role::TRUNK[Role::TRUNK.iter().position(|&it| it == trunk)?.checked_sub(1)?],
    })
}
