//! What ten masked layers cost on 60 bones, against sampling their ten clips.
//!
//! `cargo bench -p tonus-core --bench layers`.

use glam::{Quat, Vec3};
use serde_json::{Value, json};
use std::hint::black_box;
use std::time::Instant;
use tonus_core::{
    Acting, Bone, Clip, Curve, Error, Interpolation, Keys, Layers, Skeleton, Track, Transform, Tuning,
};

const BONES: usize = 60;
const LAYERS: usize = 10;
/// Of each clip, over one second.
const KEYS: u8 = 30;
/// The median of this many runs, of this many frames each, is reported. A run is short, so that few
/// are interrupted on a busy machine.
const RUNS: usize = 801;
const FRAMES: u16 = 61;

fn main() -> Result<(), Error> {
    let bone = |bone: usize| Bone {
        name: format!("bone {bone}"),
        parent: bone.checked_sub(1).map(|_| (bone - 1) / 2),
        rest: Transform::from_translation([0.0, 0.1, 0.0]),
    };
    let skeleton = Skeleton::new((0..BONES).map(bone))?;
    let clips: Vec<Clip> = (0..LAYERS).map(clip).collect::<Result<_, _>>()?;
    let sampling = microseconds(&skeleton, |time, pose| {
        clips.iter().for_each(|clip| clip.sample(time.fract(), pose));
        Ok(())
    })?;
    println!("{:<48} {sampling:>6.2} µs", "sampling the ten clips, with no blending");
    for (overrides, masked) in [(0, BONES), (3, BONES / 2), (3, BONES), (LAYERS, BONES)] {
        let layers = Layers::new(&tuning(overrides, masked)?, &skeleton, &clips)?;
        let cost = microseconds(&skeleton, |time, pose| {
            layers.apply(Acting::new(Transform::IDENTITY, time.into()), pose)
        })?;
        let case =
            format!("{} additive, {overrides} override, {masked} bones in each mask", LAYERS - overrides);
        println!("{case:<48} {cost:>6.2} µs, {:.2} of that", cost / sampling);
    }
    Ok(())
}

/// Every bone swings about an axis of its own, and the root travels.
fn clip(number: usize) -> Result<Clip, Error> {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let times: Vec<f32> = (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS)).collect();
    let travel = times.iter().map(|&time| [0.0, 0.1, time]).collect();
    let mut tracks = vec![Track {
        bone: 0,
        keys: Keys::Translation(Curve::new(Interpolation::Linear, times.clone(), travel)?),
    }];
    for bone in 0..BONES {
        let [middle, swing] = [(); 2].map(|()| Vec3::from(std::array::from_fn(|_| random.f32() - 0.5)));
        let key = |time: &f32| {
            Quat::from_scaled_axis(middle + swing * (std::f32::consts::TAU * time).sin()).to_array()
        };
        let curve = Curve::new(Interpolation::Linear, times.clone(), times.iter().map(key).collect())?;
        tracks.push(Track { bone, keys: Keys::Rotation(curve) });
    }
    Ok(Clip::new(format!("clip {number}"), 1.0, tracks))
}

/// Every weight and share is partial, so that no short cut applies.
fn tuning(overrides: usize, masked: usize) -> Result<Tuning, Error> {
    let layer = |number: usize| {
        let share =
            |bone: usize| if (bone + 6 * number) % BONES < masked { 0.3 + 0.01 * bone as f32 } else { 0.0 };
        let bones: serde_json::Map<_, _> =
            (0..BONES).map(|bone| (format!("bone {bone}"), share(bone).into())).collect();
        let blend =
            if number < overrides { json!("override") } else { json!({"additive": {"base": "rest"}}) };
        let source = json!({"clip": format!("clip {number}")});
        json!({"name": format!("layer {number}"), "source": source, "blend": blend, "weight": 0.8, "mask": {"bones": bones}})
    };
    let shape = json!({"capsule": {"a": [0, 0, 0], "b": [0, 0.1, 0], "radius": 0.1}});
    let ragdoll = json!({"height": 1.8, "bodies": [{"bone": "bone 0", "rest": [0, 0.1, 0], "mass": 1, "shape": shape}]});
    let layers: Value = (0..LAYERS).map(layer).collect();
    Tuning::from_json(
        &json!({"format": "tonus-tuning", "version": 1, "ragdoll": ragdoll, "layers": layers}).to_string(),
    )
}

fn microseconds(
    skeleton: &Skeleton,
    work: impl Fn(f32, &mut [Transform]) -> Result<(), Error>,
) -> Result<f64, Error> {
    let (mut pose, mut runs) = (skeleton.rest_pose().to_vec(), Vec::new());
    for _ in 0..RUNS {
        let started = Instant::now();
        for frame in 0..FRAMES {
            pose.copy_from_slice(skeleton.rest_pose());
            work(f32::from(frame) / 61.0, black_box(&mut pose))?;
        }
        runs.push(started.elapsed().as_secs_f64() * 1e6 / f64::from(FRAMES));
    }
    runs.sort_by(f64::total_cmp);
    Ok(runs[RUNS / 2])
}
