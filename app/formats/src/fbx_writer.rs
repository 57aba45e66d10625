//! Writes a rig and its takes as binary FBX 7.4.
//!
//! An FBX rig keeps its own names, hierarchy, units, axes, pivots, pre-rotations and rotation orders. Any other is
//! written in centimetres, with Y up.

mod bind_pose;
mod materials;
mod meshes;
mod nodes;
mod record;
mod takes;

pub use takes::FbxTake;

use crate::product::{BLANK, FBX_AS_DECLARED, FBX_AS_PLACED, FBX_LEAD, seal_fbx};
use crate::{Fence, Rig};
use bind_pose::BindPose;
use glam::{DAffine3, DVec3};
use nodes::{Nodes, precise};
use record::{DOUBLE, ENUM, INT, Id, Objects, Record, SCENE, TEXT, TIME, field, properties, property};
use std::io::{Error, Result, Write};
use std::path::Path;
use tonus_core::Transform;

/// Metres.
const CENTIMETRE: f64 = 0.01;
/// Frames a second, and FBX's `TimeMode` for each.
const TIME_MODES: [(f64, i32); 10] = [
    (120.0, 1),
    (100.0, 2),
    (60.0, 3),
    (50.0, 4),
    (48.0, 5),
    (30.0, 6),
    (25.0, 10),
    (24.0, 11),
    (96.0, 15),
    (72.0, 16),
];
const CUSTOM_TIME_MODE: i32 = 14;

/// A rig's skeleton, and its model if that is added, ready to be written with any of its takes.
pub struct Fbx<'a> {
    nodes: Nodes<'a>,
    /// Each node's.
    ids: Vec<Id>,
    objects: Objects,
    bind_pose: BindPose,
    /// From the file's units and axes to metres and Y up.
    world_from_file: DAffine3,
    is_placed: bool,
    /// What was left out, a sentence each.
    pub warnings: Vec<String>,
}

impl<'a> Fbx<'a> {
    /// `rig` is as its file declares it. It stands so, unless it is given another `placement`.
    pub fn new(rig: &'a Rig, placement: Option<Transform>, takes: &[FbxTake]) -> Self {
        let (declared, is_fbx) = (rig.skeleton.placement(), !rig.fbx_nodes.is_empty());
        let world_from_file =
            if is_fbx { precise(&declared) } else { DAffine3::from_scale(DVec3::splat(CENTIMETRE)) };
        let file_from_rig = match placement.unwrap_or(declared) {
            wanted if is_fbx && wanted == declared => DAffine3::IDENTITY,
            wanted => world_from_file.inverse() * precise(&wanted),
        };
        let (nodes, mut objects) = (Nodes::new(rig, file_from_rig), Objects::default());
        let (ids, bind_pose) = (nodes.write(&mut objects), BindPose::new(&nodes, takes));
        let (is_placed, warnings) = (placement.is_some(), Vec::new());
        Self { nodes, ids, objects, bind_pose, world_from_file, is_placed, warnings }
    }

    /// Adds the meshes, with their skins, materials and textures. `file` is the rig's.
    pub fn add_model(&mut self, file: &Path, fence: &mut Fence) {
        let materials = materials::write(self.nodes.rig, file, fence, &mut self.objects, &mut self.warnings);
        meshes::write(&self.nodes, &self.ids, &materials, &mut self.bind_pose, &mut self.objects);
    }

    /// Writes and seals a file with these takes. The timeline has `fps` frames a second, and shows the first take.
    pub fn write(&self, takes: &[FbxTake], fps: f64, out: &mut dyn Write) -> Result<()> {
        let mut objects = self.objects.clone();
        self.bind_pose.write(&self.nodes, &self.ids, &mut objects);
        takes.iter().for_each(|take| take.write(&self.nodes, &self.ids, &mut objects));
        let (first, end) = takes.first().map_or(("", 0), |take| (take.name, take.end()));
        let shown = properties([property("ActiveAnimStackName", TEXT, first)]);
        let document =
            field("Document", Id::MAX).value("Scene").value("Scene").with([shown, field("RootNode", SCENE)]);
        let list =
            Record::new("Takes").with([field("Current", first)]).with(takes.iter().map(FbxTake::summary));
        let creator =
            format!("{}{FBX_LEAD}{BLANK}", if self.is_placed { FBX_AS_PLACED } else { FBX_AS_DECLARED });
        let file = objects.into_file(&creator, self.settings(fps, end), document, list);
        let mut file = file.map_err(|error| Error::other(error.to_string()))?;
        seal_fbx(&mut file);
        out.write_all(&file)
    }

    fn settings(&self, fps: f64, end: i64) -> Record {
        let mut list = Vec::new();
        for (name, row) in [("UpAxis", 1), ("FrontAxis", 2), ("CoordAxis", 0)] {
            let direction = self.world_from_file.matrix3.row(row);
            let axis = direction.abs().max_position();
            list.push(property(name, INT, axis as i32));
            list.push(property(&format!("{name}Sign"), INT, direction[axis].signum() as i32));
        }
        // A rig's unit has been through single precision, and readers compare it with 1, 2.54 and 100.
        let unit: f64 = format!("{:.5e}", self.world_from_file.matrix3.x_axis.length() / CENTIMETRE)
            .parse()
            .unwrap_or(1.0);
        let mode =
            TIME_MODES.iter().find(|(rate, _)| *rate == fps).map_or(CUSTOM_TIME_MODE, |(_, mode)| *mode);
        list.extend([
            property("UnitScaleFactor", DOUBLE, unit),
            property("OriginalUnitScaleFactor", DOUBLE, unit),
            property("TimeMode", ENUM, mode),
            property("TimeSpanStart", TIME, 0_i64),
            property("TimeSpanStop", TIME, end),
            property("CustomFrameRate", DOUBLE, fps),
        ]);
        Record::new("GlobalSettings").with([field("Version", 1000), properties(list)])
    }
}
