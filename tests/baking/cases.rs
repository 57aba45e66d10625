//! Small glTF files that a test alters, and the bakes of them read as plain JSON.

use super::documents::split;
use crate::harness::{json, succeed};
use serde_json::{Value, json};
use std::path::PathBuf;
use tonus_formats::paths::real_path;

pub fn case(name: &str) -> PathBuf {
    crate::harness::in_repository("tests/fixtures/cases").join(name)
}

/// A folder with a copy of each of these cases.
pub fn with_copies(names: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names {
        std::fs::copy(case(name), folder.path().join(name)).unwrap();
    }
    folder
}

/// A folder that holds `rig/`, so that there is an outside too.
pub struct Yard {
    folder: tempfile::TempDir,
    /// Saved as `rig/rig.gltf`.
    pub gltf: Value,
}

impl Yard {
    pub fn with(name: &str) -> Self {
        let (folder, bytes) = (tempfile::tempdir().unwrap(), std::fs::read(case(name)).unwrap());
        std::fs::create_dir(folder.path().join("rig")).unwrap();
        let mut yard = Self { folder, gltf: Value::Null };
        if bytes.starts_with(b"glTF") {
            let (gltf, binary) = split(&bytes);
            yard.write("own.bin", binary);
            yard.gltf = gltf;
            yard.gltf["buffers"][0]["uri"] = "own.bin".into();
        } else {
            yard.gltf = serde_json::from_slice(&bytes).unwrap();
        }
        yard
    }

    pub fn home(&self) -> PathBuf {
        real_path(self.folder.path()).unwrap().join("rig")
    }

    /// Gives the file's path, with no link or `..` in it.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let file = self.home().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, bytes).unwrap();
        real_path(&file).unwrap()
    }

    /// Adds to one of the document's lists, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.gltf[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.gltf[list] = items.into();
        index
    }

    /// A view of the whole of a new buffer.
    pub fn view(&mut self, uri: &str, length: usize) -> usize {
        let buffer = self.push("buffers", json!({"uri": uri, "byteLength": length}));
        self.push("bufferViews", json!({"buffer": buffer, "byteLength": length}))
    }

    /// An accessor of these numbers, in a file of their own.
    pub fn floats(&mut self, shape: &str, width: usize, numbers: &[f32]) -> usize {
        let name = format!("{}.bin", self.gltf["buffers"].as_array().unwrap().len());
        self.write(&name, numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
        let view = self.view(&name, 4 * numbers.len());
        let count = numbers.len() / width;
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": 5126, "count": count, "type": shape}),
        )
    }

    /// Saves the rig and makes `x.tonus` of it and these further arguments, with these members replaced.
    pub fn make_project(&self, clips: &str, members: Value) {
        self.write("rig.gltf", self.gltf.to_string());
        succeed(&self.home(), &format!("new rig.gltf{clips} -o x.tonus"));
        let mut project: Value =
            serde_json::from_slice(&std::fs::read(self.home().join("x.tonus")).unwrap()).unwrap();
        members.as_object().unwrap().iter().for_each(|(name, member)| project[name] = member.clone());
        self.write("x.tonus", project.to_string());
    }

    /// Runs `tonus COMMAND x.tonus -o FILE --json`.
    pub fn output(&self, command: &str, file: &str) -> Output {
        let report = json(&self.home(), &format!("{command} x.tonus -o {file} --json"));
        Output { report, bytes: std::fs::read(self.home().join(file)).unwrap() }
    }
}

pub struct Output {
    pub report: Value,
    pub bytes: Vec<u8>,
}

impl Output {
    pub fn gltf(&self) -> Value {
        split(&self.bytes).0
    }

    pub fn holds(&self, bytes: &[u8]) -> bool {
        self.bytes.windows(bytes.len()).any(|window| window == bytes)
    }

    pub fn warns(&self, words: &str) -> bool {
        self.report["warnings"].as_array().unwrap().iter().any(|it| it.as_str().unwrap().contains(words))
    }

    /// The numbers of an accessor of floats that is not sparse.
    pub fn numbers(&self, accessor: &Value) -> Vec<f32> {
        let (gltf, binary) = split(&self.bytes);
        let at = |value: &Value| value.as_u64().unwrap_or(0) as usize;
        let accessor = &gltf["accessors"][at(accessor)];
        let view = &gltf["bufferViews"][at(&accessor["bufferView"])];
        let width =
            accessor["type"].as_str().unwrap().strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        let (start, stride) =
            (at(&view["byteOffset"]) + at(&accessor["byteOffset"]), at(&view["byteStride"]).max(4 * width));
        let items = (0..at(&accessor["count"])).map(|item| &binary[start + item * stride..][..4 * width]);
        items.flat_map(|item| item.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes))).collect()
    }

    /// What a player shows at a time, for the channel of a clip whose target has these members.
    pub fn played(&self, clip: usize, target: Value, time: f32) -> Vec<f32> {
        let animation = &self.gltf()["animations"][clip];
        let is_wanted = |channel: &&Value| {
            target.as_object().unwrap().iter().all(|(name, it)| channel["target"][name] == *it)
        };
        let channel = animation["channels"].as_array().unwrap().iter().find(is_wanted).expect("a channel");
        let sampler = &animation["samplers"][channel["sampler"].as_u64().unwrap() as usize];
        let (times, values) = (self.numbers(&sampler["input"]), self.numbers(&sampler["output"]));
        assert!(times.windows(2).all(|pair| pair[0] < pair[1]), "{times:?}");
        let key = |key: usize| values.chunks(values.len() / times.len()).nth(key).unwrap();
        let next = times.partition_point(|&key_time| key_time <= time);
        if next == 0 || next == times.len() || sampler["interpolation"] == "STEP" {
            return key(next.saturating_sub(1)).to_vec();
        }
        let share = (time - times[next - 1]) / (times[next] - times[next - 1]);
        key(next - 1).iter().zip(key(next)).map(|(from, to)| from + (to - from) * share).collect()
    }
}
