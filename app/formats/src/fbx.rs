//! Reads FBX, binary and ASCII, through ufbx, which folds pivots and rotation orders into plain transforms.

mod layout;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod takes;

use crate::error::{Fault, Parsed};
use crate::files::Neighbours;
use crate::product::FBX_AS_PLACED;
use crate::{Encoding, FbxNode, MorphTrack, Rig, hierarchy, limits, text};
use ufbx::{ErrorType, WarningType};

pub(crate) const MAGIC: &[u8] = b"Kaydara FBX Binary";
/// Where a binary file gives its version.
const VERSION_AT: usize = 23;
const NEWEST_VERSION: u32 = 7700;
/// What ufbx may allocate, for its work and for its result: compressed arrays can unpack to any size.
const MEMORY: limits::Limit =
    limits::Limit { what: "bytes or more once unpacked", most: 2 * limits::BYTES.most };

pub(crate) fn read(bytes: &[u8], encoding: Encoding, neighbours: &mut Neighbours) -> Parsed<Rig> {
    let scene = parse(bytes, encoding)?;
    limits::NODES.validate(scene.nodes.len())?;
    limits::CLIPS.validate(scene.anim_stacks.len())?;
    let order = nodes::Order::of(&scene);
    meshes::validate_limits(&order)?;
    let mut takes = takes::bake(&scene, &order)?;
    let mut nodes = nodes::read(&scene, &order);
    takes::mark_animated(&takes, &order, &mut nodes);
    let (mut rig, hierarchy) = hierarchy::build(&nodes, nodes::placement(&scene.settings))?;
    let bones = order.nodes.iter().enumerate().filter(|(index, _)| hierarchy.bone(*index).is_some());
    rig.fbx_nodes = bones.map(|(_, node)| FbxNode::of(node)).collect();
    rig.fps = Some(scene.settings.frames_per_second).filter(|fps| (1.0..=1000.0).contains(fps));
    rig.is_baked = scene.metadata.creator.starts_with(FBX_AS_PLACED);
    let mut morphs = morphs::Morphs::default();
    meshes::read(&order, &hierarchy, &mut morphs, &mut rig)?;
    for (clip, take) in takes.iter_mut().enumerate() {
        let track =
            |(channel, keys)| Some(MorphTrack { clip, first_morph: *morphs.by_channel.get(&channel)?, keys });
        rig.morph_tracks.extend(take.weights.drain(..).filter_map(track));
    }
    rig.clips = takes.into_iter().map(|take| take.into_clip(&hierarchy)).collect();
    for (count, what) in
        [(scene.constraints.len(), "Constraints"), (scene.cache_deformers.len(), "Geometry caches")]
    {
        rig.warnings
            .extend((count > 0).then(|| format!("{what} are left out. Bake them to keys on the bones.")));
    }
    materials::read(&scene, neighbours, &mut rig);
    for texture in &scene.textures {
        for path in [&texture.relative_filename, &texture.filename, &texture.absolute_filename] {
            rig.links.extend(neighbours.paths(&materials::spellings(path)));
        }
    }
    rig.warnings.extend(
        scene.metadata.warnings.iter().filter_map(|warning| sentence(warning.type_, scene.metadata.version)),
    );
    rig.warnings.dedup();
    let clip_names = rig.clips.iter().map(|clip| clip.name());
    let mut names = rig.skeleton.names().iter().map(String::as_str).chain(clip_names);
    if let Some(name) = names.find(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
        rig.warnings.push(format!(
            "Names such as \"{name}\" are not UTF-8, and a binary FBX can be read in no other encoding. Export it \
             as ASCII and name its encoding, or rename them."
        ));
    }
    rig.unread
        .extend((!scene.blend_shapes.is_empty()).then(|| "its blend shapes and their tracks".to_owned()));
    let boneless =
        nodes.iter().enumerate().filter(|(index, node)| node.animated && hierarchy.bone(*index).is_none());
    rig.unread.extend(boneless.map(|(_, node)| format!("the motion of \"{}\"", node.name)));
    Ok(rig)
}

fn allocator() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: MEMORY.most, ..Default::default() }
}

fn parse(bytes: &[u8], encoding: Encoding) -> Parsed<ufbx::SceneRoot> {
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: limits::DEPTH.most as u32,
        // Maya's segment scale compensation, which plain parenting cannot express.
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        ..Default::default()
    };
    if !bytes.starts_with(MAGIC) {
        let mut text = text::decode(bytes, encoding)?;
        // To ufbx only a line feed ends a comment.
        if !text.contains('\n') {
            text = text.replace('\r', "\n").into();
        }
        validate_closed(&text)?;
        return ufbx::load_memory(text.as_bytes(), options).map_err(|error| fault(&error));
    }
    ufbx::load_memory(bytes, options).map_err(|error| {
        match bytes.get(VERSION_AT..).and_then(<[u8]>::first_chunk).map(|word| u32::from_le_bytes(*word)) {
            Some(version) if version > NEWEST_VERSION => unsupported(version.to_string()),
            None => Fault::Truncated("it ends inside its header".to_owned()),
            Some(_) => fault(&error),
        }
    })
}

/// ufbx reads a cut ASCII file as far as it goes, which would silently lose bones or keys.
fn validate_closed(text: &str) -> Parsed<()> {
    let (mut depth, mut skip_to) = (0usize, None);
    for byte in text.bytes() {
        match (skip_to, byte) {
            (Some(end), _) => skip_to = skip_to.filter(|_| byte != end),
            (None, b'"') => skip_to = Some(b'"'),
            (None, b';') => skip_to = Some(b'\n'),
            (None, b'{') => depth += 1,
            (None, b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    if depth > 0 {
        return Err(Fault::Truncated(format!("it ends at line {}, inside a record", text.lines().count())));
    }
    Ok(())
}

fn unsupported(found: String) -> Fault {
    Fault::Version { format: "FBX", found, supported: "3000 to 7700" }
}

fn fault(error: &ufbx::Error) -> Fault {
    let over = |limit: limits::Limit| limit.passed_by(limit.most + 1);
    match error.type_ {
        ErrorType::TruncatedFile | ErrorType::Io => {
            Fault::Truncated("it ends inside an FBX record".to_owned())
        }
        ErrorType::UnrecognizedFileFormat => Fault::UnknownFormat,
        ErrorType::UnsupportedVersion => unsupported(error.info().to_owned()),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory | ErrorType::AllocationLimit => over(MEMORY),
        ErrorType::NodeDepthLimit => over(limits::DEPTH),
        _ if error.description.contains("Cyclic") => {
            Fault::invalid("its connections", "the nodes form a cycle")
        }
        _ => Fault::invalid(
            "its FBX records",
            format!("they are damaged or truncated ({})", error.description),
        ),
    }
}

fn sentence(warning: WarningType, version: u32) -> Option<String> {
    Some(match warning {
        WarningType::UnsupportedVersion => {
            format!("FBX version {version} is newer than Tonus knows, and may be misread.")
        }
        WarningType::IndexClamped => {
            "A mesh has indices out of range; the nearest in range are used.".to_owned()
        }
        WarningType::TruncatedArray => {
            "A mesh has a truncated array; the missing values are zero.".to_owned()
        }
        _ => return None,
    })
}
