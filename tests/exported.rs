//! Rigs as animators export them: a small file of each kind, and the value that is right for it.

mod formats;
mod roles;
mod skeletons;

use crate::baking::cases::{case, with_copies};
use crate::harness::take;
use glam::Vec3;
use tonus_core::authoring::{Body, rest_from_bones};
use tonus_lab::Document;
use tonus_lab::take::{Frame, Take};

/// A new project of the first file, with the clips of the others.
fn open(files: &[&str]) -> Document {
    let clips: Vec<_> = files[1..].iter().map(|name| case(name)).collect();
    Document::from_files(&case(files[0]), &clips, &Default::default()).unwrap()
}

fn body<'a>(document: &'a Document, role: &str) -> Option<&'a Body> {
    document.project.tuning.ragdoll.bodies.iter().find(|body| body.role.as_deref() == Some(role))
}

fn bone_of<'a>(document: &'a Document, role: &str) -> &'a str {
    body(document, role).map_or("none", |body| &body.bone)
}

fn mass(document: &Document) -> f32 {
    document.project.tuning.ragdoll.bodies.iter().map(|body| body.mass).sum()
}

fn at_rest(document: &Document, bone: &str) -> Vec3 {
    let skeleton = &document.library.rig.skeleton;
    rest_from_bones(skeleton)[skeleton.find(bone).unwrap()].translation.into()
}

fn on_the_floor(document: &Document, clip: &str) -> Take {
    take(document, "floor", clip, "natural", &[])
}

fn dropped(document: &Document) -> Take {
    take(document, "drop", document.library.motion(None).unwrap().name(), "limp", &[])
}

/// Where a bone is keyed, and where it is drawn.
fn places(take: &Take, bone: &str, time: f64) -> [Vec3; 2] {
    let (mut frame, bone) = (Frame::default(), take.binding.skeleton.find(bone).unwrap());
    take.frame(time, &mut frame);
    [frame.detail().ghost_bones, frame.detail().bones].map(|bones| bones[bone].translation.into())
}

/// The least and the most that two bones are apart, keyed or drawn.
fn gaps(take: &Take, [bone, other]: [&str; 2]) -> [f32; 2] {
    let all = take.frame_times().flat_map(|time| {
        let (own, others) = (places(take, bone, time), places(take, other, time));
        [0, 1].map(|index| own[index].distance(others[index]))
    });
    all.fold([f32::MAX, 0.0], |[least, most], gap| [least.min(gap), most.max(gap)])
}

#[track_caller]
fn assert_near(value: f32, right: f32, within: f32) {
    assert!((value - right).abs() <= within, "{value} is not {right}");
}
