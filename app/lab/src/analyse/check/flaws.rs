//! What makes a ragdoll no likeness of its character. All of it is mended by correcting roles.

use crate::Document;
use crate::model::anatomy::{Anatomy, Doubt, Role, figure_pose, role_of};
use crate::model::rule::{Rule, length};
use glam::Vec3;
use itertools::Itertools;
use std::collections::BTreeMap;
use tonus_core::Transform;
use tonus_core::authoring::{Binding, Rigid, file, world_from_bones};

const MEND: &str = "Correct the roles with the Roles tool, or with `tonus roles`.";
/// Joints between two bodies. Skin may span this many, as it does from thigh to thigh or from arm to head.
const SPANNED: usize = 4;
/// Of a body's skin. Less than this is a stray weight.
const SEAM_SHARE: f32 = 0.1;
/// Poses of each clip, and clips, in which joints are watched.
const POSES: usize = 8;
const MOST_CLIPS: usize = 32;

pub(super) struct Flaw {
    pub rule: Rule,
    pub bone: Option<String>,
    pub value: f32,
    pub message: String,
}

pub(super) fn of(document: &Document, binding: &Binding) -> Vec<Flaw> {
    let (rig, ragdoll) = (&document.library.rig, &file(&binding.tuning).ragdoll);
    let flaw = |rule, bone: Option<usize>, value, message: String| Flaw {
        rule,
        bone: bone.map(|bone| rig.skeleton.names()[bone].clone()),
        value,
        message: format!("{message} {MEND}"),
    };
    let doubted = |doubt: &Doubt, bone, whose: &str| {
        let rule = if doubt.is_firm { Rule::Anatomy } else { Rule::UnsureRole };
        flaw(rule, bone, 1.0, format!("{whose}{}", doubt.reason))
    };
    let mut flaws = document.library.doubts.iter().map(|it| doubted(it, it.bone, "")).collect_vec();
    // Only those that the user has corrected: another may match the rig by name, and need no roles.
    for (file, corrections) in &document.project.clip_roles {
        let sources = &document.library.clip_sources;
        let Some(source) = sources.iter().find(|it| it.path.file_name() == Some(file.as_ref())) else {
            continue;
        };
        let doubts = Anatomy::of(&source.rig, corrections).doubts;
        flaws.extend(doubts.iter().filter(|it| it.is_firm).map(|it| doubted(it, None, &format!("{file}: "))));
    }

    let pose = figure_pose(rig).unwrap_or_else(|| rig.skeleton.rest_pose().to_vec());
    let figure = world_from_bones(&rig.skeleton, &pose, &Transform::IDENTITY);
    let bone_of = |role: Role| {
        Some(binding.bodies[ragdoll.bodies.iter().position(|it| role_of(it) == Some(role))?].bone)
    };
    let at = |role: Role| Some(Vec3::from(figure[bone_of(role)?].translation));
    if flaws.iter().all(|it| it.rule != Rule::Anatomy)
        && crate::model::profiles::is_biped(ragdoll)
        && at(Role::Head)
            .zip(at(Role::Hips))
            .is_some_and(|(head, hips)| head.y < hips.y - 0.1 * ragdoll.height)
    {
        let message = "The head is below the hips. If the rig is upside down, set Up on the Rig tab.";
        flaws.push(flaw(Rule::Anatomy, bone_of(Role::Head), 1.0, message.into()));
    }

    let name = |body: usize| &ragdoll.bodies[body].bone;
    if let Some((gap, body, clip)) = widest_joint(document, binding) {
        let message = format!(
            "In {clip}, \"{}\" moves {} away from the body that it hangs from, so the skin tears.",
            name(body),
            length(gap)
        );
        flaws.push(flaw(Rule::TornSkin, Some(binding.bodies[body].bone), gap, message));
    }
    let skin = Skin::of(document, binding);
    for (&[body, other], &count) in &skin.seams {
        let above = |from: usize, to: usize| {
            binding.chain(from).take_while(move |it| !binding.chain(to).contains(it))
        };
        let path = above(body, other).chain(above(other, body)).collect_vec();
        let is_chain = |body: usize| role_of(&ragdoll.bodies[body]).is_none_or(|role| !role.is_unique());
        if path.len() > SPANNED
            && !path.iter().any(|&it| is_chain(it))
            && count as f32 > SEAM_SHARE * skin.counts[body].max(skin.counts[other]) as f32
        {
            let rest = |body: usize| Vec3::from(figure[binding.bodies[body].bone].translation);
            let slack =
                path.iter().map(|&it| rest(it).distance(rest(binding.bodies[it].parent.unwrap_or(it)))).sum();
            let message = format!(
                "One skin joins \"{}\" and \"{}\", whose bodies are {} joints apart, so it tears in a fall.",
                name(body),
                name(other),
                path.len()
            );
            flaws.push(flaw(Rule::TornSkin, Some(binding.bodies[body].bone), slack, message));
        }
    }
    let all = (skin.counts.iter().sum::<usize>() + skin.uncarried.values().sum::<usize>()) as f32;
    for (&bone, &count) in &skin.uncarried {
        let message = format!(
            "No body carries the skin of \"{}\", so it stays in the air when the character falls.",
            rig.skeleton.names()[bone]
        );
        flaws.push(flaw(Rule::LeftBehind, Some(bone), 100.0 * count as f32 / all, message));
    }
    flaws
}

/// The furthest that a clip takes a joint of the trunk or a limb off its parent body, in metres, with that body and
/// that clip. Hands and feet are left out, because IK stretches to them.
fn widest_joint<'a>(document: &'a Document, binding: &Binding) -> Option<(f32, usize, &'a str)> {
    let (skeleton, motions, ragdoll) =
        (&binding.skeleton, &document.library.motions, &file(&binding.tuning).ragdoll);
    let anchors = |pose: &[Transform]| {
        let mut frames: Vec<Rigid> = Vec::new();
        binding.place_bodies(&world_from_bones(skeleton, pose, &Transform::IDENTITY), &mut frames);
        let anchor = |(body, frame): (usize, &Rigid)| {
            frames[binding.bodies[body].parent.unwrap_or(body)].inverse().point(frame.position)
        };
        frames.iter().enumerate().map(anchor).collect_vec()
    };
    // Only where the skeleton does not hold the two together: elsewhere a gap is the animator's own stretch.
    let is_watched = |body: usize| {
        let parent = binding.bodies[body].parent.map(|parent| binding.bodies[parent].bone);
        let is_held = std::iter::successors(Some(binding.bodies[body].bone), |&it| skeleton.parents()[it])
            .any(|it| Some(it) == parent);
        let is_end = binding.bodies.iter().all(|it| {
            it.parent != Some(body)
                || role_of(&ragdoll.bodies[body]).is_some_and(|role| role.name().ends_with("Foot"))
        });
        parent.is_some() && !is_held && !is_end
    };
    let (rest, watched) =
        (anchors(skeleton.rest_pose()), (0..binding.bodies.len()).filter(|&it| is_watched(it)).collect_vec());
    let mut gaps = Vec::new();
    for motion in
        motions.iter().step_by(motions.len().div_ceil(MOST_CLIPS).max(1)).filter(|_| !watched.is_empty())
    {
        for sample in 0..=POSES {
            let mut pose = skeleton.rest_pose().to_vec();
            motion.sample(f64::from(motion.duration()) * sample as f64 / POSES as f64, &mut pose);
            let now = anchors(&pose);
            gaps.extend(watched.iter().map(|&body| (now[body].distance(rest[body]), body, motion.name())));
        }
    }
    gaps.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))
}

/// Counts of the corners of triangles, by the bones that move them most.
struct Skin {
    /// Per body.
    counts: Vec<usize>,
    /// Of triangles that span two bodies.
    seams: BTreeMap<[usize; 2], usize>,
    /// By a bone that no body moves.
    uncarried: BTreeMap<usize, usize>,
}

impl Skin {
    fn of(document: &Document, binding: &Binding) -> Self {
        let mut skin = Self {
            counts: vec![0; binding.bodies.len()],
            seams: BTreeMap::new(),
            uncarried: BTreeMap::new(),
        };
        for mesh in &document.library.rig.meshes {
            for corners in mesh.indices.as_chunks::<3>().0 {
                let bones =
                    corners.map(|vertex| mesh.influences(vertex as usize).next().map_or(0, |(bone, _)| bone));
                for (bone, next) in bones.into_iter().circular_tuple_windows() {
                    match (binding.body_of(bone), binding.body_of(next)) {
                        (None, _) => *skin.uncarried.entry(bone).or_default() += 1,
                        (Some(body), Some(other)) if body != other => {
                            *skin.seams.entry([body.min(other), body.max(other)]).or_default() += 1
                        }
                        (Some(body), _) => skin.counts[body] += 1,
                    }
                }
            }
        }
        skin
    }
}
