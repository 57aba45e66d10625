//! For engines without the runtime: takes as ordinary clips, and the ragdoll as glTF rigid bodies.

mod closing;
mod files;
mod losses;
mod poses;
mod probes;
mod reduction;
mod rigid_bodies;
mod takes;
mod tracks;

pub use closing::Bend;
pub use files::{BVH, GLB, TILE};
pub use rigid_bodies::{RagdollReport, export_ragdoll};

use crate::error::invalid;
use crate::library::Source;
use crate::lint::Progress;
use crate::output::{Consent, Outputs};
use crate::take::TakeRequest;
use crate::{Document, Error};
use rayon::prelude::*;
use serde::Serialize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use takes::Baked;
use tonus_formats::Glb;

/// Millimetres. Nobody can see it, and it leaves room under 1 mm for another program's rounding.
pub const USUAL_TOLERANCE_MM: f32 = 0.25;
pub const TOLERANCES_MM: RangeInclusive<f32> = 0.0..=1000.0;
/// VRM files are GLB files.
pub const GLB_EXTENSIONS: [&str; 3] = ["glb", "vrm", "vrma"];
pub const BVH_EXTENSION: &str = "bvh";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    /// A take for each clip, in place of the request's.
    pub every_clip: bool,
    /// A take for each scenario, in place of the request's.
    pub every_scenario: bool,
    /// The furthest that dropping keys may move a bone or the skin, on any frame.
    pub tolerance_mm: f32,
    /// Bends a take so that it ends as it begins. Of several, only those whose clips are loops.
    pub closes_loops: bool,
    /// Keeps the file's own size and facing, in place of the take's.
    pub as_declared: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            every_clip: false,
            every_scenario: false,
            tolerance_mm: USUAL_TOLERANCE_MM,
            closes_loops: false,
            as_declared: false,
        }
    }
}

impl Options {
    pub fn is_several(&self) -> bool {
        self.every_clip || self.every_scenario
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Report {
    pub files: Vec<PathBuf>,
    pub tolerance_mm: f32,
    pub keys_before: usize,
    pub keys_after: usize,
    pub clips: Vec<ClipReport>,
    /// A sentence each.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct ClipReport {
    pub name: String,
    pub seconds: f32,
    pub frames: usize,
    /// With a key on every frame of every track that moves.
    pub keys_before: usize,
    pub keys_after: usize,
    /// The furthest that dropping keys moved a bone or the skin.
    pub error_mm: f32,
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    pub bend: Option<Bend>,
}

impl std::fmt::Display for ClipReport {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { name, seconds, keys_before, keys_after, error_mm, .. } = self;
        write!(
            out,
            "{name}: {seconds:.2} s, {keys_after} of {keys_before} keys kept, within {error_mm:.2} mm"
        )?;
        self.bend.iter().try_for_each(|Bend { bend_mm, bend_deg }| {
            write!(out, "; closing the loop bent it by up to {bend_mm:.1} mm and {bend_deg:.1}°")
        })
    }
}

/// Simulates takes and writes them to `output`, whose extension chooses GLB or BVH. `None` if it was cancelled, and
/// then nothing is written.
pub fn bake(
    document: &Document,
    request: &TakeRequest,
    options: &Options,
    output: &Path,
    consent: &Consent,
    progress: &Progress,
) -> Result<Option<Report>, Error> {
    let is_bvh = has_extension(output, &[BVH_EXTENSION]);
    if !is_bvh && !has_extension(output, &GLB_EXTENSIONS) {
        return Err(
            invalid(output.display().to_string(), "a baked file's name must end in .glb or .bvh").into()
        );
    }
    if !TOLERANCES_MM.contains(&options.tolerance_mm) {
        let reason =
            format!("it is {}, and must be from 0 to {} mm", options.tolerance_mm, TOLERANCES_MM.end());
        return Err(invalid("tolerance", reason).into());
    }
    let glb = (!is_bvh).then(|| open_glb(document, options.as_declared)).transpose()?;
    let mut warnings = Vec::new();
    if crate::cloth::sheets(&document.project.tuning).is_ok_and(|sheets| !sheets.is_empty()) {
        warnings.push("capes and flags are not baked, because they have no bones".to_owned());
    }
    let planned = takes::plan(document, request, options, &mut warnings)?;
    let files = if is_bvh && options.is_several() {
        files::bvh_files(output, planned.iter().map(|take| take.name.as_str()))
    } else {
        vec![output.to_owned()]
    };
    let mut outputs = Outputs::new(document, consent);
    outputs.plan(files.iter().map(|file| (file, if is_bvh { &BVH } else { &GLB })))?;
    progress.expect_more(planned.iter().map(takes::Planned::work).sum());
    let probes = probes::Probes::of(&document.library.rig, document.project.tuning.ragdoll.size());
    let reduction = (!is_bvh).then_some((&probes, options.tolerance_mm));
    let baked: Result<Option<Vec<Baked>>, Error> =
        planned.into_par_iter().map(|take| take.bake(reduction, progress)).collect();
    let Some(mut baked) = baked?.filter(|_| progress.proceed().is_ok()) else { return Ok(None) };

    if let Some(mut glb) = glb {
        for (clip, take) in tracks::clips(&document.library.source.rig, &baked)?.iter().zip(&mut baked) {
            let held_at_rest = clip.tracks().len() - take.lanes.len();
            take.report.keys_before += held_at_rest;
            take.report.keys_after += held_at_rest;
            glb.add_clip(clip, !options.as_declared);
        }
        warnings.append(&mut glb.warnings);
        outputs.write(output, &glb.into_bytes())?;
    } else {
        let rig = if options.as_declared { &document.library.source.rig } else { &document.library.rig };
        for (file, take) in files.iter().zip(&baked) {
            outputs
                .write_with(file, |out| tonus_formats::write_bvh(rig, &take.poses, take.frame_time, out))?;
        }
    }
    warnings.extend(outputs.commit()?.iter().map(|backup| format!("{backup}.")));
    warnings.extend(baked.iter().flat_map(|take| take.warnings.clone()));
    let clips: Vec<ClipReport> = baked.into_iter().map(|take| take.report).collect();
    Ok(Some(Report {
        files,
        tolerance_mm: if is_bvh { 0.0 } else { options.tolerance_mm },
        keys_before: clips.iter().map(|clip| clip.keys_before).sum(),
        keys_after: clips.iter().map(|clip| clip.keys_after).sum(),
        clips,
        warnings,
    }))
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// The rig's own file, standing as it does in a take unless it is wanted `as_declared`.
fn open_glb(document: &Document, as_declared: bool) -> Result<Glb, Error> {
    let Source { path, rig, unsaved } = &document.library.source;
    let mut glb = Glb::of(rig, path, unsaved.as_deref())?;
    if !as_declared {
        glb.place(document.library.rig.skeleton.placement());
    }
    Ok(glb)
}
