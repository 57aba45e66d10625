//! Seeded damage to each format: the reader refuses it, or gives a rig that keeps its promises.

use crate::samples::{BVH, FBX, Gltf, binary_fbx};
use crate::{open, vertices};
use fastrand::Rng;
use serde_json::{Value, json};
use tonus_formats::{Carried, Fence, Glb, Rig, Unsimulated, load_bytes, write_glb};

const SEEDS: u64 = 1500;
const AWKWARD_WORDS: [&str; 10] =
    ["-1", "0", "1e38", "1e999", "NaN", "4294967295", "65536", "{", "}", "\u{9aa8}"];

fn damaged(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..bytes.len());
        let end = (start + rng.usize(1..40)).min(bytes.len() - 1).max(start);
        match rng.u8(..6) {
            0 => bytes.truncate(start + 1),
            1 => drop(bytes.drain(start..end)),
            2 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            3 => drop(bytes.splice(start..=start, rng.choice(AWKWARD_WORDS).unwrap().bytes())),
            _ => bytes[start] = rng.u8(..),
        }
    }
    bytes
}

/// Byte damage seldom gets past the JSON parser, so this replaces one value instead.
fn damage_value(mut value: &mut Value, rng: &mut Rng) {
    while rng.u8(..12) > 0
        && (value.as_array().is_some_and(|list| !list.is_empty())
            || value.as_object().is_some_and(|map| !map.is_empty()))
    {
        value = match value {
            Value::Array(list) => rng.choice(list.iter_mut()).unwrap(),
            other => rng.choice(other.as_object_mut().unwrap().values_mut()).unwrap(),
        };
    }
    let awkward = [
        json!(rng.u8(..9)),
        json!(rng.u8(..)),
        json!(-1),
        json!(u32::MAX),
        json!(u64::MAX),
        json!(1e38),
        json!(null),
        json!([]),
        json!("VEC4"),
    ];
    *value = rng.choice(awkward).unwrap();
}

/// The file as a bake writes it, with its clips as they are.
fn rewritten(rig: &Rig, name: &std::path::Path, bytes: &[u8]) -> Option<Vec<u8>> {
    let (mut fence, all) = (Fence::default(), Vec::from_iter(0..rig.clips.len()));
    let mut glb = Glb::of(rig, name, Some(bytes), &mut fence).ok()?;
    for (clip, read) in
        rig.clips.iter().zip(Unsimulated::read(rig, name, Some(bytes), &all, &mut fence).ok()?)
    {
        let tracks =
            read.tracks.into_iter().filter_map(|track| Some((glb.target_of(&track, true)?, track.keys)));
        let carried = Carried { tracks: tracks.collect(), extras: read.extras };
        glb.add_clip(clip, carried, true);
    }
    Some(glb.into_bytes())
}

fn survives(name: &str, file: impl Fn(&mut Rng) -> Vec<u8>) {
    let mut opened = 0;
    for seed in 0..SEEDS {
        let bytes = file(&mut Rng::with_seed(seed));
        let Ok(rig) = load_bytes(name.as_ref(), &bytes) else { continue };
        opened += 1;
        if let Some(baked) = rewritten(&rig, name.as_ref(), &bytes) {
            let positions =
                |rig: &Rig| rig.meshes.iter().flat_map(|mesh| mesh.positions.clone()).collect::<Vec<_>>();
            let again = load_bytes("baked.glb".as_ref(), &baked)
                .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!(positions(&again), positions(&rig), "seed {seed}");
        }
        for mesh in &rig.meshes {
            assert!(mesh.indices.iter().all(|&index| (index as usize) < mesh.positions.len()), "seed {seed}");
            assert!(
                mesh.weights.iter().all(|weights| (weights.iter().sum::<f32>() - 1.0).abs() < 1e-4),
                "seed {seed}"
            );
            assert!(mesh.material.is_none_or(|material| material < rig.materials.len()), "seed {seed}");
        }
        assert!(rig.clips.iter().all(|clip| clip.duration().is_finite()), "seed {seed}");
        assert_eq!(
            vertices(&rig).len(),
            rig.meshes.iter().map(|mesh| mesh.normals.len()).sum::<usize>(),
            "seed {seed}"
        );
        assert_eq!(open("again.glb", write_glb(&rig)).skeleton.names(), rig.skeleton.names(), "seed {seed}");
    }
    assert!(0 < opened && opened < SEEDS, "{opened} opened, so the damage tests nothing");
}

#[test]
fn damaged_bvh_never_panics() {
    survives("a.bvh", |rng| damaged(BVH.as_bytes(), rng));
}

#[test]
fn damaged_fbx_never_panics() {
    for file in [FBX.into(), binary_fbx()] {
        survives("a.fbx", |rng| damaged(&file, rng));
    }
}

#[test]
fn damaged_glb_never_panics() {
    let glb = write_glb(&open("a.gltf", Gltf::new().text()));
    survives("a.glb", |rng| damaged(&glb, rng));
}

#[test]
fn damaged_gltf_vrm_meshopt_and_draco_never_panic() {
    let mut vrm = Gltf::new();
    vrm.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]["hips"]["node"] = 0.into();
    for gltf in [vrm, Gltf::new().with_meshopt(), Gltf::new().with_draco()] {
        survives("a.gltf", |rng| {
            let mut gltf = gltf.clone();
            if rng.bool() {
                let list = rng.choice([
                    "accessors",
                    "bufferViews",
                    "nodes",
                    "meshes",
                    "skins",
                    "animations",
                    "extensions",
                ]);
                damage_value(&mut gltf.json[list.unwrap()], rng);
            } else {
                let at = rng.usize(..gltf.buffer.len());
                gltf.buffer[at] = rng.u8(..);
            }
            gltf.text().into_bytes()
        });
    }
}
