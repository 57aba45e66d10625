//! `tonus equipment`: the Gear tab, for scripts.

use super::writing::Revision;
use super::{Reading, in_file, print, print_json, tell};
use anyhow::{Result, anyhow, bail, ensure};
use clap::ArgAction::Set;
use clap::ArgGroup;
use serde_json::json;
use std::path::PathBuf;
use tonus_core::Transform;
use tonus_core::authoring::SecondHand;
use tonus_lab::edit::equipment::{self, MeshKind};
use tonus_lab::edit::fitting::ShapeKind;
use tonus_lab::edit::references::{remove_item, rename_set};
use tonus_lab::edit::reimport::refit;
use tonus_lab::model::block::rotation_of;
use tonus_lab::{Document, Project};

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum KindArg {
    /// Part of the character
    Body,
    /// Rigid, with a shape and a mass
    Equipment,
    /// It hangs from its top
    Cloth,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum ShapeArg {
    Hull,
    Box,
    Capsule,
}

#[derive(Debug, clap::Args)]
#[command(allow_negative_numbers = true, group(ArgGroup::new("subject").args(["names", "add"])))]
pub struct EquipmentArgs {
    /// The project; with no change, its meshes and sets are listed
    #[arg(value_name = "X.tonus")]
    project: PathBuf,
    /// The meshes or items to change
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Put a model from a glTF or FBX file in the right hand, and change that
    #[arg(long, value_name = "FILE")]
    add: Option<PathBuf>,
    #[command(flatten)]
    change: Change,
    /// Keep the named items as this set; with none named, it is empty
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    /// Remove a set
    #[arg(long, value_name = "NAME")]
    remove_set: Option<String>,
    /// Start with a set, and put all other equipment away
    #[arg(long, value_name = "NAME")]
    start_with: Option<String>,
    /// Print the list as one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Debug, clap::Args)]
#[group(requires = "subject")]
struct Change {
    /// What a mesh of the rig is
    #[arg(long)]
    kind: Option<KindArg>,
    /// Whether it is seen, and carried from the start
    #[arg(long, value_name = "true|false")]
    shown: Option<bool>,
    /// Whether the bodies' shapes are fitted around it
    #[arg(long, value_name = "true|false")]
    fitted: Option<bool>,
    /// What an item collides as
    #[arg(long)]
    shape: Option<ShapeArg>,
    /// An item's weight
    #[arg(long, value_name = "KG")]
    mass: Option<f32>,
    /// Whether an item falls as the character dies or goes limp
    #[arg(long, value_name = "true|false")]
    drops_on_death: Option<bool>,
    /// The weakest hit that knocks an item away, in m/s; 0 for none
    #[arg(long, value_name = "STRENGTH")]
    drops_at: Option<f32>,
    /// Whether the other hand stays on an item
    #[arg(long, value_name = "true|false")]
    two_hands: Option<bool>,
    /// Where the other hand holds in every clip, in metres from the item's bone
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], action = Set)]
    hold: Option<Vec<f32>>,
    /// The bone, or the role, that carries an item from a file
    #[arg(long)]
    bone: Option<String>,
    /// Where such an item is, in metres from its bone
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], action = Set)]
    position: Option<Vec<f32>>,
    /// How it is turned, in degrees
    #[arg(long, num_args = 3, value_names = ["YAW", "PITCH", "ROLL"], action = Set)]
    turn: Option<Vec<f32>>,
    /// Its size; 1 is its file's own
    #[arg(long)]
    scale: Option<f32>,
    /// Take an item from a file out of the project
    #[arg(long)]
    remove: bool,
}

pub fn run(args: &EquipmentArgs) -> Result<()> {
    let file = args.project.display();
    ensure!(
        Project::is_project(&args.project),
        "{file}: equipment is saved in a project. Make one with `tonus new`"
    );
    let (revision, mut document) = Revision::open(&args.project, &args.reading)?;
    let before = document.project.clone();
    edit(&mut document, args).map_err(in_file(&args.project))?;
    if document.project != before {
        revision.save(&document)?;
        tell(format_args!("wrote {file}"));
    }
    let (meshes, sets) = (equipment::list(&document), &document.project.tuning.equipment_sets);
    if args.json {
        return print_json(&json!({"meshes": meshes, "sets": sets}));
    }
    let width = meshes.iter().map(|mesh| mesh.name.chars().count()).max().unwrap_or(0);
    for mesh in meshes {
        let item = document.project.tuning.equipment.iter().find(|item| item.name == mesh.name);
        let mut facts = vec![<&str>::from(mesh.kind).to_owned()];
        facts.extend(mesh.bone.zip(mesh.mass).map(|(bone, mass)| format!("on {bone}, {mass} kg")));
        facts.extend(
            item.and_then(|it| it.model).map(|model| format!("at {} × its file's size", model.scale[0])),
        );
        facts.extend(item.filter(|it| it.drops_on_death).map(|_| "drops on death".to_owned()));
        facts.extend(item.and_then(|it| it.drops_at).map(|strength| format!("drops at {strength} m/s")));
        facts.extend(item.filter(|it| it.second_hand.is_some()).map(|_| "two hands".to_owned()));
        facts.extend((!mesh.shown).then(|| "hidden".to_owned()));
        facts.extend((!mesh.fitted).then(|| "not fitted".to_owned()));
        print(format_args!("{:width$}  {}", mesh.name, facts.join(", ")))?;
    }
    sets.iter().try_for_each(|(name, items)| print(format_args!("set \"{name}\": {}", items.join(", "))))
}

fn edit(document: &mut Document, args: &EquipmentArgs) -> Result<()> {
    let mut names = args.names.clone();
    if let Some(file) = &args.add {
        names.push(equipment::add_file(document, file, &equipment::usual_bone(document))?);
    }
    for name in &names {
        args.change.mesh(document, name)?;
        args.change.item(document, name)?;
    }
    if args.change.fitted.is_some() {
        refit(document)?.sentences().iter().for_each(tell);
    }
    let project = &mut document.project;
    project.tuning.equipment_sets.extend(args.set.clone().map(|set| (set, names)));
    if let Some(set) = &args.start_with {
        equipment::start_with(&mut project.tuning, set)?;
    }
    if let Some(set) = &args.remove_set {
        ensure!(
            project.tuning.equipment_sets.contains_key(set),
            "it has no set \"{set}\". Run this with no change to list them"
        );
        rename_set(project, set, None)?;
    }
    Ok(document.tuning().map(drop)?)
}

impl Change {
    fn mesh(&self, document: &mut Document, name: &str) -> Result<()> {
        let listed = equipment::list(document).into_iter().find(|it| it.name == name);
        equipment::show(document, name, self.shown.or(listed.map(|it| it.shown)).unwrap_or(true))?;
        if let Some(kind) = self.kind {
            equipment::make(
                document,
                name,
                [MeshKind::Body, MeshKind::Equipment, MeshKind::Cloth][kind as usize],
            )?;
        }
        if let Some(fitted) = self.fitted {
            equipment::set_mesh(document, name, |it| it.unfitted = !fitted);
        }
        Ok(())
    }

    fn item(&self, document: &mut Document, name: &str) -> Result<()> {
        let three = |numbers: &Option<Vec<f32>>| numbers.as_deref()?.first_chunk::<3>().copied();
        let is_placed = self.position.is_some() || self.turn.is_some() || self.scale.is_some();
        if (is_placed || self.remove) && !document.project.equipment_files.contains_key(name) {
            bail!(
                "\"{name}\" is a mesh of the rig. It can be hidden, and only its own file moves or removes it"
            );
        }
        if let Some(bone) = &self.bone {
            equipment::move_to(document, name, bone)?;
        }
        if let Some(shape) = self.shape {
            equipment::reshape(
                document,
                name,
                [ShapeKind::Hull, ShapeKind::Box, ShapeKind::Capsule][shape as usize],
            )?;
        }
        let has_values =
            self.mass.or(self.drops_at).is_some() || self.drops_on_death.or(self.two_hands).is_some();
        if has_values || is_placed || self.hold.is_some() {
            let mut item = equipment::item(&mut document.project.tuning, name)?.clone();
            if let Some(model) = item.model.filter(|_| is_placed) {
                ensure!(self.scale.is_none_or(|it| it > 0.0), "--scale must be above 0");
                let translation = three(&self.position).unwrap_or(model.translation);
                let rotation = three(&self.turn).map_or(model.rotation, |turn| rotation_of(turn).into());
                equipment::place(
                    &mut item,
                    Transform { translation, rotation, scale: self.scale.map_or(model.scale, |it| [it; 3]) },
                );
            }
            item.mass = self.mass.unwrap_or(item.mass);
            item.drops_on_death = self.drops_on_death.unwrap_or(item.drops_on_death);
            item.drops_at = self.drops_at.or(item.drops_at).filter(|it| *it != 0.0);
            if self.two_hands == Some(false) {
                item.second_hand = None;
            } else if self.two_hands.is_some() || self.hold.is_some() {
                let bone = equipment::other_hand(document, &item);
                let bone = bone.ok_or_else(|| {
                    anyhow!("\"{name}\" is not in one of two hands, so no other hand can hold it")
                })?;
                item.second_hand = Some(SecondHand { bone, point: three(&self.hold) });
            }
            *equipment::item(&mut document.project.tuning, name)? = item;
        }
        if self.remove {
            remove_item(&mut document.project, name);
        }
        Ok(())
    }
}
