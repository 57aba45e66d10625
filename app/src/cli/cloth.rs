//! `tonus cloth`: adds, changes and removes capes and flags, for scripts.

use super::writing::Revision;
use super::{Reading, in_file, tell};
use anyhow::{Result, bail};
use std::path::PathBuf;
use tonus_lab::edit::cloth::{self, Cut, Kind};
use tonus_lab::edit::equipment::{self, MeshKind};
use tonus_lab::{Document, Project};

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum KindArg {
    /// From the shoulders, or over a quadruped's back
    Cape,
    /// On a bone, or on a pole
    Flag,
}

#[derive(Debug, clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct ClothArgs {
    /// The project to change
    #[arg(value_name = "X.tonus")]
    project: PathBuf,
    /// What it is
    kind: KindArg,
    /// Its name, which is its kind's by default; a cloth that has it is changed
    #[arg(long)]
    name: Option<String>,
    /// Make this mesh of the rig the cloth, in place of a generated one
    #[arg(long, conflicts_with_all = ["bone", "width", "length", "flare", "pole", "offset", "turn", "color"])]
    mesh: Option<String>,
    /// Remove it
    #[arg(long)]
    remove: bool,
    /// The bone that it hangs from; the chest by default
    #[arg(long)]
    bone: Option<String>,
    /// Along the seam
    #[arg(long, value_name = "METRES")]
    width: Option<f32>,
    /// From the seam to the hem
    #[arg(long, value_name = "METRES")]
    length: Option<f32>,
    /// The hem's width over the seam's
    #[arg(long)]
    flare: Option<f32>,
    /// A flag's pole; 0 sews it to the bone
    #[arg(long, value_name = "METRES")]
    pole: Option<f32>,
    /// Move it from where it is fitted, in metres
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], action = clap::ArgAction::Set)]
    offset: Option<Vec<f32>>,
    /// Turn a flag about its foot, in degrees
    #[arg(long, num_args = 3, value_names = ["YAW", "PITCH", "ROLL"], action = clap::ArgAction::Set)]
    turn: Option<Vec<f32>>,
    /// Points along the seam
    #[arg(long, value_name = "POINTS")]
    resolution: Option<usize>,
    /// From 0, like silk, to 1, like card
    #[arg(long)]
    stiffness: Option<f32>,
    /// Of a square metre
    #[arg(long, value_name = "KG")]
    weight: Option<f32>,
    /// How much air it catches; 1 is usual
    #[arg(long)]
    drag: Option<f32>,
    /// From 0 to 1: how much it ripples in moving air
    #[arg(long)]
    flutter: Option<f32>,
    /// How far it stays from the bodies
    #[arg(long, value_name = "METRES")]
    gap: Option<f32>,
    /// Its colour
    #[arg(long, value_name = "RRGGBB", value_parser = parse_color)]
    color: Option<[u8; 3]>,
    #[command(flatten)]
    reading: Reading,
}

fn parse_color(text: &str) -> Result<[u8; 3], &'static str> {
    let digits = text.trim_start_matches('#');
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6);
    let [_, color @ ..] = number.ok_or("write six hexadecimal digits, like aa1c24")?.to_be_bytes();
    Ok(color)
}

pub fn run(args: &ClothArgs) -> Result<()> {
    let file = args.project.display();
    if !Project::is_project(&args.project) {
        bail!("{file}: a cloth is saved in a project. Make one with `tonus new`");
    }
    if matches!(args.kind, KindArg::Cape) && (args.pole.is_some() || args.turn.is_some()) {
        bail!("{file}: --pole and --turn are for a flag. A cape is moved with --offset");
    }
    let (revision, mut document) = Revision::open(&args.project, &args.reading)?;
    let done = change(&mut document, args).map_err(in_file(&args.project))?;
    revision.save(&document)?;
    tell(format_args!("wrote {file} ({done})"));
    Ok(())
}

fn change(document: &mut Document, args: &ClothArgs) -> Result<String> {
    if let Some(mesh) = args.mesh.as_ref().filter(|_| !args.remove) {
        equipment::make(document, mesh, MeshKind::Cloth)?;
    }
    let (tuning, skeleton) = (&mut document.project.tuning, &document.library.rig.skeleton);
    let kind = match args.kind {
        KindArg::Cape => Kind::Cape,
        KindArg::Flag => Kind::Flag,
    };
    // With no name, a cape is the rig's own unless one has been generated.
    let sheets = tonus_lab::model::cloth::sheets(tuning)?;
    let is_unnamed =
        args.name.is_none() && kind == Kind::Cape && sheets.iter().all(|it| it.name != kind.name());
    let own = sheets
        .iter()
        .find(|it| it.mesh.is_some() && (it.mesh == args.mesh || args.mesh.is_none() && is_unnamed));
    let name = args
        .name
        .as_deref()
        .or(own.map(|it| it.name.as_str()))
        .or(args.mesh.as_deref())
        .unwrap_or(kind.name());
    if args.remove {
        return Ok(cloth::remove(tuning, name).map(|()| format!("removed: {name}"))?);
    }
    let is_same = |sheet: &&cloth::Sheet| {
        sheet.name == name && (sheet.mesh.is_some() || Cut::of(sheet).is_some_and(|it| it.kind == kind))
    };
    let existing = own.or(sheets.iter().find(is_same)).cloned();
    let is_cut = args.width.or(args.length).or(args.flare).or(args.pole).is_some()
        || args.offset.is_some()
        || args.bone.is_some();
    if is_cut && existing.as_ref().is_some_and(|it| it.mesh.is_some()) {
        bail!(
            "\"{name}\" has its mesh's shape and bone. For a generated cloth beside it, give another --name"
        );
    }
    let mut sheet = existing.map_or_else(|| cloth::new_sheet(tuning, skeleton, kind), Ok)?;
    if sheet.name != name && sheet.mesh.is_some() {
        cloth::remove(tuning, &sheet.name)?;
    }
    name.clone_into(&mut sheet.name);
    sheet.bone = args.bone.clone().unwrap_or(sheet.bone);
    sheet.columns = args.resolution.unwrap_or(sheet.columns);
    sheet.stiffness = args.stiffness.unwrap_or(sheet.stiffness);
    sheet.weight = args.weight.unwrap_or(sheet.weight);
    sheet.drag = args.drag.unwrap_or(sheet.drag);
    sheet.flutter = args.flutter.unwrap_or(sheet.flutter);
    sheet.gap = args.gap.unwrap_or(sheet.gap);
    sheet.color = args.color.unwrap_or(sheet.color);
    sheet.validate()?;
    if let Some(cut) = Cut::of(&sheet) {
        let three = |numbers: &Option<Vec<f32>>| numbers.as_deref()?.first_chunk::<3>().copied();
        let cut = Cut {
            kind,
            width: args.width.unwrap_or(cut.width),
            length: args.length.unwrap_or(cut.length),
            flare: args.flare.unwrap_or(cut.flare),
            pole: args.pole.unwrap_or(cut.pole),
            offset: three(&args.offset).unwrap_or(cut.offset),
            turn: three(&args.turn).unwrap_or(cut.turn),
        };
        cut.apply(&mut sheet, &tuning.ragdoll, skeleton)?;
    }
    let done = format!("cloth: {name}, on {}, points: {} × {}", sheet.bone, sheet.columns, sheet.rows);
    cloth::put(tuning, sheet)?;
    tonus_lab::model::cloth::bind(&tuning.clone().validated()?, skeleton)?;
    Ok(done)
}
