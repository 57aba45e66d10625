//! Writes motion as Biovision Hierarchy, in metres and Y up.
//!
//! BVH has neither scale nor rest rotations, so every joint has the world's axes in the rest pose.

use crate::euler::RotationOrder;
use crate::product::{BLANK, BVH_DECIMALS, seal_bvh};
use crate::{BoneKind, Rig};
use glam::Vec3Swizzles;
use glam::{DVec3, Vec3};
use std::collections::HashSet;
use std::io::{Result, Write};
use tonus_core::Transform;
use tonus_core::authoring::{Rigid, rest_from_bones, world_from_bones};

/// Metres. A joint that stays this near its offset gets no position channels.
const STILL: f32 = 2e-5;
/// Of the way from its parent: the length of a last joint, which the rig does not state.
const END_LENGTH: f32 = 0.5;
/// Levels. Deeper joints are indented no further.
const MOST_INDENT: usize = 64;

struct Joint {
    name: String,
    offset: Vec3,
    children: Vec<usize>,
    is_tip: bool,
    /// Per frame, in its parent's frame.
    motion: Vec<Rigid>,
}

impl Joint {
    fn slides(&self) -> bool {
        self.motion.iter().any(|frame| frame.position.distance(self.offset) > STILL)
    }
}

/// Writes the rig's placed skeleton in these poses, which are `frame_time` seconds apart, and seals the file.
pub fn write_bvh(rig: &Rig, poses: &[Vec<Transform>], frame_time: f64, file: &mut dyn Write) -> Result<()> {
    let ((joints, root), mut out) = (joints(rig, poses), Vec::new());
    writeln!(out, "HIERARCHY")?;
    let columns = write_hierarchy(&joints, root, &mut out)?;
    write!(out, "MOTION\nFrames: {}\nFrame Time: {frame_time:.BVH_DECIMALS$}", poses.len())?;
    let seal_at = out.len();
    writeln!(out, "{BLANK}")?;
    let mut angles = vec![DVec3::ZERO; joints.len()];
    for frame in 0..poses.len() {
        let mut values = Vec::new();
        for &(joint, has_position) in &columns {
            let Rigid { position, rotation } = joints[joint].motion[frame];
            if has_position {
                values.extend(position.as_dvec3().to_array());
            }
            angles[joint] = RotationOrder::Yxz.angles(rotation.as_dquat().normalize(), angles[joint]);
            values.extend(angles[joint].zxy().to_array().map(f64::to_degrees));
        }
        let words: Vec<String> = values.iter().map(|value| format!("{value:.6}")).collect();
        writeln!(out, "{}", words.join(" "))?;
    }
    seal_bvh(&mut out, seal_at);
    file.write_all(&out)
}

/// One per bone, and the root's index. Several root bones get one more above them, as readers expect a single one.
fn joints(rig: &Rig, poses: &[Vec<Transform>]) -> (Vec<Joint>, usize) {
    let (skeleton, parents) = (&rig.skeleton, rig.skeleton.parents());
    let rest: Vec<Rigid> = rest_from_bones(skeleton).iter().map(Rigid::of).collect();
    let mut names = HashSet::new();
    let mut joint = |name: &str, offset: Vec3, is_tip: bool| {
        // Readers split a line at spaces and braces.
        let mut name = name.replace(|letter: char| letter.is_whitespace() || "{}".contains(letter), "_");
        while !names.insert(name.clone()) {
            name.push('_');
        }
        Joint { name, offset, children: Vec::new(), is_tip, motion: Vec::with_capacity(poses.len()) }
    };
    let (mut joints, mut roots) = (Vec::<Joint>::new(), Vec::new());
    for (bone, parent) in parents.iter().enumerate() {
        let offset = rest[bone].position - parent.map_or(Vec3::ZERO, |parent| rest[parent].position);
        parent.map_or(&mut roots, |parent| &mut joints[parent].children).push(bone);
        joints.push(joint(&skeleton.names()[bone], offset, rig.bone_kinds[bone] == BoneKind::Tip));
    }
    for pose in poses {
        let world = world_from_bones(skeleton, pose, &Transform::IDENTITY);
        let turned = world.iter().map(Rigid::of).zip(&rest);
        let frames: Vec<Rigid> =
            turned.map(|(now, rest)| Rigid::new(now.position, now.turn_from(rest))).collect();
        for ((joint, frame), parent) in joints.iter_mut().zip(&frames).zip(parents) {
            joint.motion.push(parent.map_or(*frame, |parent| frames[parent].inverse() * *frame));
        }
    }
    if let [root] = roots[..] {
        return (joints, root);
    }
    let motion = vec![Rigid::IDENTITY; poses.len()];
    joints.push(Joint { children: roots, motion, ..joint("Root", Vec3::ZERO, false) });
    (joints, parents.len())
}

/// Gives the joints in the order of their channels, each with whether it has a position.
fn write_hierarchy(joints: &[Joint], root: usize, out: &mut dyn Write) -> Result<Vec<(usize, bool)>> {
    let offset = |Vec3 { x, y, z }: Vec3| format!("OFFSET {x:.6} {y:.6} {z:.6}");
    let mut columns = Vec::new();
    // `None` closes the joint at that depth.
    let mut pending = vec![(Some(root), 0)];
    while let Some((next, depth)) = pending.pop() {
        let pad = "\t".repeat(depth.min(MOST_INDENT));
        let Some(index) = next else {
            writeln!(out, "{pad}}}")?;
            continue;
        };
        let (joint, keyword) = (&joints[index], if index == root { "ROOT" } else { "JOINT" });
        let has_position = index == root || joint.slides();
        let channels = if has_position { "6 Xposition Yposition Zposition" } else { "3" };
        writeln!(out, "{pad}{keyword} {}\n{pad}{{\n{pad}\t{}", joint.name, offset(joint.offset))?;
        writeln!(out, "{pad}\tCHANNELS {channels} Zrotation Xrotation Yrotation")?;
        columns.push((index, has_position));
        pending.push((None, depth));
        let is_end = |tip: &Joint| tip.is_tip && tip.children.is_empty() && !tip.slides();
        let end = match joint.children[..] {
            [] => joint.offset * END_LENGTH,
            [only] if is_end(&joints[only]) => joints[only].offset,
            _ => {
                pending.extend(joint.children.iter().rev().map(|&child| (Some(child), depth + 1)));
                continue;
            }
        };
        writeln!(out, "{pad}\tEnd Site\n{pad}\t{{\n{pad}\t\t{}\n{pad}\t}}", offset(end))?;
    }
    Ok(columns)
}
