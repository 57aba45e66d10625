//! For engines without the runtime: takes as ordinary clips, and the ragdoll as glTF rigid bodies.

mod carrying;
mod closing;
mod extras;
mod files;
mod format;
mod humanoid;
mod losses;
mod options;
mod playlist;
mod poses;
mod probes;
mod reduction;
mod retiming;
mod rigid_bodies;
mod root_motion;
mod takes;
mod tracks;

pub use closing::Bend;
pub use files::{RAGDOLL, TILE};
pub use format::{EmbedScope, Format};
pub use options::{Options, TOLERANCES_MM, USUAL_TOLERANCE_MM};
pub use rigid_bodies::{RagdollReport, export_ragdoll};
pub use takes::usual_fps;

use super::output::{Consent, Outputs};
use crate::analyse::progress::Progress;
use crate::edit::equipment::Listed;
use crate::model::error::invalid;
use crate::model::source::Source;
use crate::take::TakeRequest;
use crate::{Document, Error};
use carrying::{Destination, Passthrough};
use humanoid::Humanoid;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use std::path::{Path, PathBuf};
use takes::Baked;
use tonus_core::Clip;
use tonus_formats::{Fbx, FbxTake, Glb};

#[derive(Debug, Clone, Serialize)]
pub struct Report {
    pub files: Vec<PathBuf>,
    pub tolerance_mm: f32,
    pub keys_before: usize,
    pub keys_after: usize,
    pub clips: Vec<ClipReport>,
    /// Those from outside the rig's and the project's folders whose data it holds.
    pub outside_files: Vec<PathBuf>,
    /// A sentence each.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct ClipReport {
    pub name: String,
    pub seconds: f32,
    pub frames: usize,
    pub fps: f64,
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
        let Self { name, seconds, fps, keys_before, keys_after, error_mm, .. } = self;
        write!(out, "{name}: {seconds:.2} s at {} fps", (fps * 1e3).round() / 1e3)?;
        if keys_after < keys_before {
            write!(out, ", {keys_after} of {keys_before} keys kept, within {error_mm:.2} mm")?;
        }
        self.bend.iter().try_for_each(|Bend { bend_mm, bend_deg }| {
            write!(out, "; closing the loop bent it by up to {bend_mm:.1} mm and {bend_deg:.1}°")
        })
    }
}

/// Simulates takes and writes them to `output`, whose extension chooses the [`Format`]. If it is cancelled,
/// nothing is written.
pub fn bake(
    document: &Document,
    request: &TakeRequest,
    options: &Options,
    output: &Path,
    consent: &Consent,
    scope: &EmbedScope,
    progress: &Progress,
) -> Result<Report, Error> {
    let Some(format) = Format::of(output) else {
        let reason = "a baked file's name must end in .glb, .fbx or .bvh, or for VRM in .vrm or .vrma";
        return Err(invalid(output.display().to_string(), reason).into());
    };
    let (library, mut fence) = (&document.library, scope.fence(document));
    options.validate(format, output)?;
    let is_simulated = &options.simulated_bones(document)?;
    let is_keyed: &[bool] = &is_simulated.iter().map(|&it| it || !options.is_layer()).collect_vec();
    let humanoid = (format == Format::Vrma).then(|| Humanoid::of(document, output)).transpose()?;
    let mut glb = match &humanoid {
        Some(humanoid) => Some(Glb::vrm_animation(&humanoid.rig, output)?),
        None if !format.reduces_keys() => None,
        None => Some(format::open_rig(document, output, options.as_declared, &mut fence)?),
    };
    let mut warnings = Vec::new();
    if crate::model::cloth::sheets(&document.project.tuning).is_ok_and(|sheets| !sheets.is_empty()) {
        warnings.push("capes and flags are not baked, because they have no bones".to_owned());
    }
    let listed = crate::edit::equipment::list(document);
    let has_meshes = !options.animation_only && humanoid.is_none() && format != Format::Bvh;
    let names =
        |is_listed: fn(&&Listed) -> bool| listed.iter().filter(is_listed).map(|it| &it.name).join(", ");
    for (names, sentence) in [
        (
            names(|it| !it.shown && it.file.is_none()),
            "The file has all of the rig's meshes, so hide these in the engine",
        ),
        (
            names(|it| it.shown && it.file.is_some()),
            "These items are in files of their own, so attach them in the engine",
        ),
    ] {
        warnings.extend((has_meshes && !names.is_empty()).then(|| format!("{sentence}: {names}.")));
    }
    let planned = takes::plan(document, request, options, &mut warnings)?;
    let files = if options.is_several() && (format == Format::Bvh || options.file_per_take) {
        files::one_each(output, format, planned.iter().map(|take| take.name.as_str()))
    } else {
        vec![output.to_owned()]
    };
    let mut outputs = Outputs::new(document, consent);
    outputs.plan(files.iter().map(|file| (file, format.kind())))?;
    progress.expect_more(planned.iter().map(takes::Planned::work).sum());
    let keyed_rig = |own| humanoid.as_ref().map_or(own, |humanoid| &humanoid.rig);
    let probes = probes::Probes::of(keyed_rig(&*library.rig), document.project.tuning.ragdoll.size());
    let reduction = format.reduces_keys().then_some((&probes, options.tolerance_mm));
    let baked = planned
        .into_par_iter()
        .map(|take| take.bake([is_simulated, is_keyed], reduction, humanoid.as_ref(), progress));
    let mut baked: Vec<Baked> = baked.collect::<Result<_, _>>()?;
    progress.proceed()?;

    let destination = Destination { glb: glb.as_mut(), format };
    // A layer leaves out everything else.
    let (carriers, every_clip) =
        if !options.is_layer() { (&baked[..], options.every_clip) } else { (&[][..], false) };
    let passthrough =
        Passthrough::load(library, carriers, every_clip, destination, &mut fence, &mut warnings)?;
    warnings.extend(carrying::left_by_layers(document, &mut fence)?);
    if options.is_layer() {
        warnings.push(format!(
            "It holds only the motion of {}, to play over another clip.",
            options.bones.join(", ")
        ));
    }
    if humanoid.is_some() && baked.len() > 1 {
        warnings.push("Many players load only the first clip of a VRM animation.".to_owned());
    }
    if let Some(mut glb) = glb {
        let is_as_placed = humanoid.is_some() || !(options.as_declared || format.faces_back(document));
        let is_keyed = |bone: usize| humanoid.is_some() || is_keyed[bone];
        let clips = tracks::clips(keyed_rig(&*library.source.rig), is_keyed, &baked)?;
        add_clips(&mut glb, &clips, &mut baked, passthrough, is_as_placed);
        warnings.append(&mut glb.warnings);
        outputs.write(output, &glb.into_bytes())?;
    } else if format == Format::Fbx {
        let placement = (!options.as_declared).then(|| library.rig.skeleton.placement());
        let takes = baked.iter().map(|Baked { report, poses, frame_time, .. }| FbxTake {
            name: &report.name,
            poses,
            frame_time: *frame_time,
            is_keyed,
        });
        let takes: Vec<FbxTake> = takes.collect();
        let mut fbx = Fbx::new(&library.source.rig, placement, &takes);
        if !options.animation_only {
            fbx.add_model(&library.source.path, &mut fence);
            let Source { path, rig, .. } = &library.source;
            let owner = path.file_name().unwrap_or_default().display();
            warnings.extend(format.loss(owner, &rig.undrawn));
        }
        for (file, takes, first) in itertools::izip!(&files, takes.chunks(takes.len() / files.len()), &baked)
        {
            outputs.write_with(file, |out| fbx.write(takes, first.report.fps, out))?;
        }
        warnings.append(&mut fbx.warnings);
    } else {
        let rig = if options.as_declared { &library.source.rig } else { &library.rig };
        for (file, take) in files.iter().zip(&baked) {
            if take.is_rescaled(rig.skeleton.rest_pose()) {
                let name = &take.report.name;
                warnings.push(format!(
                    "BVH cannot keep the scale tracks of {name}. Its joints are still in their places."
                ));
            }
            outputs
                .write_with(file, |out| tonus_formats::write_bvh(rig, &take.poses, take.frame_time, out))?;
        }
    }
    warnings.extend(outputs.commit()?.iter().map(|backup| format!("{backup}.")));
    warnings.extend(baked.iter().flat_map(|take| take.warnings.clone()));
    let clips: Vec<ClipReport> = baked.into_iter().map(|take| take.report).collect();
    Ok(Report {
        files,
        tolerance_mm: if format.reduces_keys() { options.tolerance_mm } else { 0.0 },
        keys_before: clips.iter().map(|clip| clip.keys_before).sum(),
        keys_after: clips.iter().map(|clip| clip.keys_after).sum(),
        clips,
        outside_files: fence.embedded(),
        warnings,
    })
}

/// Adds each take with what its clips carry, and then the clips that have no take.
fn add_clips(
    glb: &mut Glb,
    clips: &[Clip],
    baked: &mut [Baked],
    passthrough: Passthrough,
    is_as_placed: bool,
) {
    for (clip, take) in clips.iter().zip(baked) {
        let at_rest = clip.tracks().len() - take.tracks.len();
        take.report.keys_before += at_rest;
        take.report.keys_after += at_rest;
        let (carried, mut warnings) = passthrough.of_take(take, glb);
        take.warnings.append(&mut warnings);
        glb.add_clip(clip, carried, is_as_placed);
    }
    passthrough.into_boneless().for_each(|(clip, carried)| glb.add_clip(&clip, carried, is_as_placed));
}
