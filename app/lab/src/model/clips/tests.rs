mod adding;
mod by_name;
mod by_role;
mod hands;
mod playing;
mod turning;
mod variants;

use super::{ClipSettings, Motion, gather};
use crate::model::anatomy::{Role, find_roles, guess_placement};
use crate::model::source::Source;
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use tonus_core::authoring::{Rigid, world_from_bones};
use tonus_core::{Skeleton, Transform};
use tonus_formats::Rig;

/// The mannequin's skeleton with one of its clips.
fn mannequin_with(clip: &str) -> Rig {
    static MANNEQUIN: LazyLock<Rig> = LazyLock::new(tonus_assets::mannequin);
    let clips: Vec<_> = MANNEQUIN.clips.iter().filter(|found| found.name() == clip).cloned().collect();
    Rig { clips, bone_kinds: MANNEQUIN.bone_kinds.clone(), ..Rig::new(MANNEQUIN.skeleton.clone()) }
}

fn source(name: &str, rig: Rig) -> Source {
    Source::new(name.into(), rig)
}

fn real(file: &str) -> Rig {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    tonus_formats::load(&root.join(std::env::var("TONUS_RIGS").unwrap()).join(file)).unwrap()
}

/// A rig stood up, with its clips gathered.
struct Stage {
    skeleton: Skeleton,
    roles: Vec<Option<Role>>,
    motions: Vec<Motion>,
    report: Vec<String>,
}

impl Stage {
    fn new(rig: &Rig, files: &[Source], settings: &BTreeMap<String, ClipSettings>) -> Self {
        let roles = find_roles(rig, &BTreeMap::new());
        let placement = guess_placement(rig, &roles).placement;
        let (motions, report) = gather(rig, placement, &roles, files, &Default::default(), settings);
        let skeleton = rig.skeleton.clone().with_placement(placement.apply(rig.skeleton.placement()));
        Self { skeleton, roles, motions, report }
    }

    fn own(rig: &Rig) -> Self {
        Self::new(rig, &[], &BTreeMap::new())
    }

    /// `rig`, with the clips of `file` last.
    fn playing(rig: &Rig, file: &Rig) -> Self {
        Self::new(rig, &[source("file.fbx", file.clone())], &BTreeMap::new())
    }

    fn last(&self) -> &Motion {
        self.motions.last().unwrap_or_else(|| panic!("no clip: {:?}", self.report))
    }

    fn names(&self) -> Vec<&str> {
        self.motions.iter().map(Motion::name).collect()
    }

    /// Evenly through the last clip.
    fn times(&self, count: u16) -> impl Iterator<Item = f64> {
        (0..=count).map(move |step| f64::from(self.last().duration()) * f64::from(step) / f64::from(count))
    }

    /// The last clip's world frames, and its root.
    fn pose(&self, time: f64) -> (Vec<Rigid>, Transform) {
        let mut pose = self.skeleton.rest_pose().to_vec();
        let root = self.last().sample(time, &mut pose);
        (world_from_bones(&self.skeleton, &pose, &root).iter().map(Rigid::of).collect(), root)
    }

    fn frame(&self, bone: &str, time: f64) -> Rigid {
        self.pose(time).0[self.skeleton.find(bone).unwrap()]
    }

    fn at(&self, role: Role, time: f64) -> Vec3 {
        self.pose(time).0[role.find(&self.roles).unwrap()].position
    }
}
