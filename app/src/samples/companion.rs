//! The droid on the mannequin's back.

use super::characters::{mannequin, project_of};
use super::parts::{bar, carried, forward_path, scenario, slab};
use std::sync::Arc;
use tonus_assets::mannequin::{RUN_SPEED, WALK_SPEED};
use tonus_core::authoring::Channel::*;
use tonus_core::authoring::{ChannelCurve, Input, Profile, Ragdoll, Response};
use tonus_lab::edit::reimport;
use tonus_lab::model::anatomy::group;
use tonus_lab::model::scenario::{Carrier, Scenario};
use tonus_lab::{Document, Error};

const SCALE: f32 = 0.85;
const PROFILE: &str = "riding";

pub(super) fn companion() -> Result<Document, Error> {
    let mut document = project_of("droid", &tonus_assets::droid())?;
    document.project.placement.scale = SCALE;
    reimport::refit(&mut document)?;
    let tuning = &mut document.project.tuning;
    tuning.profiles.insert(PROFILE.to_owned(), riding(&tuning.ragdoll));
    tuning.default_profile = Some(PROFILE.to_owned());

    let carrier = mannequin()?;
    let file = carrier.project.rig.clone();
    Arc::make_mut(&mut document.library).others.insert(file.clone(), carrier);
    let ride = |clip: &str, speed: f32, about| Scenario {
        carrier: Some(Carrier {
            file: file.clone(),
            clip: Some(clip.to_owned()),
            profile: None,
            bone: "upperChest".to_owned(),
            offset: [-0.05, 0.0, -0.215],
            turn: [0.0; 3],
        }),
        // Away from where the camera first stands, so that the carrier's back is in view.
        path: forward_path(
            &[[0.8, 130.0], [1.3, 200.0], [2.3, 200.0], [2.8, 130.0]].map(|[time, yaw]| [time, speed, yaw]),
        ),
        // The perch, and its struts.
        scenery: [slab([-0.085, -0.014, -0.045], [0.085, 0.0, 0.06])]
            .into_iter()
            .chain([-0.03, 0.07].map(|x| bar([x, -0.012, 0.03], [x, -0.05, 0.13], 0.008)))
            .map(carried)
            .collect(),
        ..scenario(clip, "perch", PROFILE, 4.0, about)
    };
    let about = "At a run the droid's range narrows, which keeps its head out of its carrier.";
    document.project.scenarios =
        vec![ride("run", RUN_SPEED, about), ride("walk", WALK_SPEED, "At a walk the droid sways freely.")];
    Ok(document)
}

/// Keyed legs grip the perch, and all above them is physics.
fn riding(ragdoll: &Ragdoll) -> Profile {
    let bones = |name| -> Vec<String> {
        group(ragdoll, name).into_iter().flatten().map(|body| ragdoll.bodies[body].bone.clone()).collect()
    };
    let mut profile = Profile::default();
    profile.values.all.0.extend([
        (Muscle, 4.0),
        (Damping, 0.4),
        (Assist, 0.7),
        (RootInertia, 1.0),
        (Friction, 0.0),
    ]);
    bones("lower").iter().for_each(|bone| profile.values.set(bone, Mode, 0.0));
    let response =
        Response { input: Input::Speed, points: vec![[WALK_SPEED, 30.0], [RUN_SPEED, 10.0]], eased: false };
    profile.curves.push(ChannelCurve { channel: MaxDrift, bodies: bones("upper"), response });
    profile
}
