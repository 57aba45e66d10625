//! Make chain: turns a bone and the bones below it into a tail, an ear, hair, a skirt or flesh that moves on its own.

mod edits;
mod skirts;
mod springs;
mod strands;

use super::fitting::{fit_library, touching_pairs};
use super::reimport;
use crate::model::anatomy::{Role, role_of};
use crate::model::error::{ensure, invalid, unknown};
use crate::model::profiles;
use crate::{Document, Error, Library, Project};
use edits::Edits;
use glam::Vec3;
use itertools::{Itertools, izip};
use strum::IntoStaticStr;
use tonus_core::authoring::Channel::*;
use tonus_core::authoring::{
    Body, ChannelCurve, Input, Profile, Ragdoll, Response, Rule, Trigger, TuningFile,
};

/// The least priority of a chain's profile: above the stock profiles and the moves, with room between.
const LEAST_PRIORITY: i32 = 10;
/// m/s for a 1.8 m character: the speed at which a chain is at its loosest.
const LOOSEST_SPEED: f32 = 6.0;
/// Joints in a row add their give, so with more links than this each is stiffer, and the chain feels the same.
const USUAL_LINKS: f32 = 4.0;
/// The most by which links and smallness multiply a muscle. With more, a chain would be stiffer than `natural` was.
const QUICKEST_PACE: f32 = 1.6;

/// Plain to see in a run.
const USUAL_JIGGLE: f32 = 0.6;

/// A kind of chain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Preset {
    #[default]
    Tail,
    Ear,
    Hair,
    Skirt,
    Jiggle,
}

/// How a preset moves. A pair is the value at the chain's root and at its tip.
struct Feel {
    /// For [`USUAL_LINKS`] on a 1.8 m character; a smaller one is quicker, as a shorter pendulum is.
    muscle: [f32; 2],
    max_drift: [f32; 2],
    damping: f32,
    drag: f32,
    /// At rest, and at [`LOOSEST_SPEED`].
    assist: [f32; 2],
}

impl Preset {
    pub const ALL: [Self; 5] = [Self::Tail, Self::Ear, Self::Hair, Self::Skirt, Self::Jiggle];

    /// On the command line, and as its profile's name.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// One sentence in an animator's words.
    pub fn help(self) -> &'static str {
        match self {
            Self::Tail => "It swings from its root, and whips more the faster the character goes.",
            Self::Ear => "Short and springy, it flicks with each step and stands straight up again.",
            Self::Hair => "Soft and light, it trails behind every move and streams in the wind.",
            Self::Skirt => {
                "The strands round the legs are linked sideways, swing with the thighs and stay out of them."
            }
            Self::Jiggle => "It bounces about its place and squashes, as a belly, a cheek or a pack does.",
        }
    }

    /// The preset with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|preset| preset.name().eq_ignore_ascii_case(name))
    }

    pub(super) fn role(self) -> Role {
        match self {
            Self::Tail => Role::Tail,
            Self::Ear => Role::Ear,
            Self::Hair | Self::Skirt | Self::Jiggle => Role::Chain,
        }
    }

    /// Whether its bodies are strands, which the solver never sees.
    fn is_light(self) -> bool {
        !matches!(self, Self::Tail | Self::Ear)
    }

    /// The one that made the chain which starts at this body.
    pub(super) fn of(first: &Body) -> Self {
        match &first.strand {
            Some(strand) if strand.stiff => Self::Jiggle,
            Some(strand) if !strand.follows.is_empty() => Self::Skirt,
            _ => {
                Self::ALL.into_iter().find(|preset| Some(preset.role()) == role_of(first)).unwrap_or_default()
            }
        }
    }

    fn feel(self) -> Feel {
        let (muscle, max_drift, damping, drag, assist) = match self {
            // Only the joints near the root carry the tip far. Loose ones near the tip would just curl it.
            Self::Tail => ([1.35, 3.5], [30.0, 30.0], 0.25, 0.1, [0.42, 0.0]),
            Self::Ear => ([3.6, 3.0], [20.0, 30.0], 0.35, 0.5, [0.2, 0.0]),
            Self::Hair | Self::Jiggle => ([2.2, 1.6], [50.0, 60.0], 0.3, 2.0, [0.0; 2]),
            Self::Skirt => ([2.6, 2.0], [45.0, 45.0], 0.4, 1.5, [0.0; 2]),
        };
        Feel { muscle, max_drift, damping, drag, assist }
    }
}

/// What [`make_chain`] made.
#[derive(Debug, Clone, PartialEq)]
pub struct Chain {
    /// The profile that drives it.
    pub profile: String,
    /// The bones that got bodies, parents first. A bone too short for a body rides along.
    pub bones: Vec<String>,
    /// How many values and curves that had been edited in an earlier chain were kept.
    pub kept: usize,
}

/// Gives `bone` and the bones below it bodies that never disturb the rest, and a profile that is always on.
/// It replaces any chain that they were part of, and keeps what was edited there. On an error the document is as
/// it was.
pub fn make_chain(document: &mut Document, bone: &str, preset: Preset) -> Result<Chain, Error> {
    let own = &mut document.project.tuning;
    if let Some(body) =
        own.ragdoll.find(bone).filter(|&it| preset == Preset::Jiggle && is_main(&own.ragdoll.bodies[it]))
    {
        // It has a body already, which must stay as it is.
        let driver = profiles::always_on(own)
            .find(|name| own.profiles.get(*name).is_some_and(|it| it.values.own(bone, Jiggle).is_some()));
        let profile = driver.map(str::to_owned).unwrap_or_else(|| {
            let mut made = Profile::default();
            profiles::set(&mut made.values, &own.ragdoll, &[body], &[(Jiggle, USUAL_JIGGLE)]);
            drive_always(own, preset.name(), made)
        });
        return Ok(Chain { profile, bones: vec![bone.to_owned()], kept: 0 });
    }
    let firsts =
        if preset == Preset::Skirt { skirts::around(document, bone)? } else { vec![bone.to_owned()] };
    let run =
        firsts.iter().map(|first| run_from(document, first)).flatten_ok().collect::<Result<Vec<_>, _>>()?;
    let edits = Edits::of(&document.project.tuning, &run);
    let mut next = document.clone();
    let mut links = if preset.is_light() {
        strands::of_run(&next.library, &next.project.tuning.ragdoll, &run, preset)
    } else {
        next.project.roles.extend(run.iter().map(|bone| (bone.clone(), preset.role().name().to_owned())));
        reimport::refit(&mut next)?;
        fit_links(&next, &run, preset)?
    };
    let reason = "it and the bones below it are too short to swing. Choose a bone higher up";
    ensure(!links.is_empty(), &format!("bone \"{bone}\""), reason)?;
    let bones: Vec<String> = links.iter().map(|link| link.bone.clone()).collect();
    edits.keep_bodies(&mut links);
    let ragdoll = &mut next.project.tuning.ragdoll;
    if links.iter().all(|link| edits.has_link(link) && ragdoll.find(&link.bone).is_some()) {
        for link in links {
            let body = super::bodies::on(ragdoll, &link.bone)?;
            *body = link;
        }
    } else {
        replace_bodies(ragdoll, &run, links);
    }
    let emptied = release_from_chains(&mut next.project, &run);

    let mut made = ramp(&next.project.tuning.ragdoll, &bones, preset);
    let kept = edits.keep_values(&mut made);
    let profile = match emptied {
        Some(emptied) => refill_profile(&mut next.project, emptied, preset, made)?,
        None => drive_always(&mut next.project.tuning, preset.name(), made),
    };
    next.tuning()?;
    *document = next;
    Ok(Chain { profile, bones, kept })
}

/// The first bone of a strand of the rig's skirt or coat.
pub fn find_skirt(document: &Document) -> Result<String, Error> {
    let first = skirts::find(&document.library, &document.project.tuning.ragdoll).first().copied();
    let reason =
        "no strands hang round its legs. Name the first bone of one, or the bone that they all hang from";
    Ok(document.library.rig.skeleton.names()[first.ok_or_else(|| invalid("the rig", reason))?].clone())
}

/// Gives a new project strands for its spring bones, and for a skirt that has none. It gives a sentence for each.
pub(crate) fn add_strands(tuning: &mut TuningFile, library: &Library) -> Vec<String> {
    let (names, skirt) = (library.rig.skeleton.names(), skirts::find(library, &tuning.ragdoll));
    let mut notes = Vec::from_iter(springs::add_springs(tuning, library, &skirt));
    let has_springs =
        |first: &usize| tuning.ragdoll.body_on(&names[*first]).is_some_and(|body| body.strand.is_some());
    notes.extend(
        skirt
            .iter()
            .any(has_springs)
            .then(|| "Those that hang round its legs are linked as a skirt.".to_owned()),
    );
    let is_plain =
        |&first: &usize| tuning.ragdoll.body_on(&names[first]).is_none_or(|body| body.strand.is_none());
    let run = skirt.iter().copied().filter(is_plain).flat_map(|first| below(library, first)).collect_vec();
    let links = strands::of_run(library, &tuning.ragdoll, &run, Preset::Skirt);
    if !links.is_empty() {
        let bones = links.iter().map(|link| link.bone.clone()).collect_vec();
        replace_bodies(&mut tuning.ragdoll, &run, links);
        let name = drive_always(tuning, Preset::Skirt.name(), ramp(&tuning.ragdoll, &bones, Preset::Skirt));
        notes.push(format!(
            "Its skirt or coat swings, as {} bodies that the profile \"{name}\" tunes.",
            bones.len()
        ));
    }
    notes
}

/// Fills the profile that drove the chain before, which keeps its priority, and its name unless that is another
/// preset's. Gives that name.
fn refill_profile(
    project: &mut Project,
    name: String,
    preset: Preset,
    made: Profile,
) -> Result<String, Error> {
    if let Some(profile) = project.tuning.profiles.get_mut(&name) {
        (profile.values.bodies, profile.curves) = (made.values.bodies, made.curves);
    }
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end();
    if Preset::from_name(stem).is_none_or(|earlier| earlier == preset) {
        return Ok(name);
    }
    let new_name = profiles::free_name(&project.tuning, preset.name());
    super::references::rename_profile(project, &name, &new_name)?;
    Ok(new_name)
}

/// Adds a profile that is always on, and gives the name that it got.
fn drive_always(tuning: &mut TuningFile, name: &str, profile: Profile) -> String {
    // Profiles of one priority share their weight, so each chain has its own.
    let above = tuning.profiles.values().map(|profile| profile.priority.saturating_add(1));
    let priority = above.fold(LEAST_PRIORITY, i32::max);
    let name = profiles::free_name(tuning, name);
    tuning.profiles.insert(name.clone(), Profile { priority, ..profile });
    tuning.rules.push(Rule { when: Trigger::Always, profile: name.clone(), fade_s: 0.0 });
    name
}

/// The bone and all below it, but for props.
fn below(library: &Library, first: usize) -> Vec<String> {
    let (skeleton, roles) = (&library.rig.skeleton, &library.roles);
    let mut inside = vec![false; roles.len()];
    for (index, parent) in skeleton.parents().iter().enumerate() {
        let below = parent.is_some_and(|parent| inside[parent]);
        inside[index] = index == first || below && roles[index] != Some(Role::Prop);
    }
    inside.iter().positions(|&on| on).map(|bone| skeleton.names()[bone].clone()).collect()
}

fn is_main(body: &Body) -> bool {
    body.parent.is_none() || role_of(body).is_some_and(Role::is_unique)
}

/// The bones of [`below`], unless they would take in a part of the character's own body.
fn run_from(document: &Document, bone: &str) -> Result<Vec<String>, tonus_core::Error> {
    let skeleton = &document.library.rig.skeleton;
    let run =
        below(&document.library, skeleton.find(bone).ok_or_else(|| unknown("bone", bone, skeleton.names()))?);

    let mut main_bodies = document.project.tuning.ragdoll.bodies.iter().filter(|body| is_main(body));
    let Some(body) = main_bodies.find(|body| run.contains(&body.bone)) else { return Ok(run) };
    let reason = format!(
        "a chain from here would take in the character's {} (\"{}\"). Choose the first bone of a tail, an ear or hair, or correct that bone's role",
        body.role.as_deref().unwrap_or("root"),
        body.bone
    );
    Err(invalid(format!("bone \"{bone}\""), reason))
}

/// Bodies for the run, fitted as if it were the rig's only chain: the automatic fit rations them among all.
fn fit_links(document: &Document, run: &[String], preset: Preset) -> Result<Vec<Body>, Error> {
    let library = &document.library;
    let roles = izip!(library.rig.skeleton.names(), &library.roles)
        .map(|(name, &role)| if run.contains(name) { Some(Role::Chain) } else { role });
    let dense = fit_library(library, &roles.collect_vec())?;
    let host = &document.project.tuning.ragdoll;
    let link = |index: usize| {
        let body = &dense.bodies[index];
        let mut bones_above = dense.lineage(index).skip(1).map(|above| &dense.bodies[above].bone);
        let parent = bones_above.find(|bone| run.contains(bone) || host.find(bone).is_some());
        let parent = parent.unwrap_or(&host.bodies[0].bone);
        Body {
            passenger: !run.contains(parent),
            parent: Some(parent.clone()),
            role: Some(preset.role().name().to_owned()),
            ..body.clone()
        }
    };
    Ok((1..dense.bodies.len()).filter(|&index| run.contains(&dense.bodies[index].bone)).map(link).collect())
}

/// Puts the links after the other bodies, so that those keep their order.
fn replace_bodies(ragdoll: &mut Ragdoll, run: &[String], links: Vec<Body>) {
    let host = links[0].parent.clone();
    ragdoll.bodies.retain(|body| !run.contains(&body.bone));
    for body in &mut ragdoll.bodies {
        body.riders.retain(|rider| !run.contains(rider));
        if body.parent.as_ref().is_some_and(|parent| run.contains(parent)) {
            body.parent.clone_from(&host);
        }
    }
    ragdoll.bodies.extend(links);
    ragdoll.bodies.sort_by_key(|body| body.strand.is_some());
    let involves_run = |pair: &[String; 2]| pair.iter().any(|bone| run.contains(bone));
    ragdoll.no_collision.retain(|pair| !involves_run(pair));
    ragdoll.no_collision.extend(touching_pairs(ragdoll).into_iter().filter(involves_run));
}

/// Takes the bones out of the profiles that are always on. Of those that drove nothing else, it gives the first and
/// removes the rest.
fn release_from_chains(project: &mut Project, run: &[String]) -> Option<String> {
    let mut emptied = None;
    for name in profiles::always_on(&project.tuning).map(str::to_owned).collect::<Vec<_>>() {
        let Some(profile) = project.tuning.profiles.get_mut(&name) else { continue };
        let drove_them = run.iter().any(|bone| profile.values.bodies.contains_key(bone));
        profile.values.bodies.retain(|bone, _| !run.contains(bone));
        profile.curves.retain_mut(|curve| {
            let is_for_all = curve.bodies.is_empty();
            curve.bodies.retain(|bone| !run.contains(bone));
            is_for_all || !curve.bodies.is_empty()
        });
        if drove_them && profile.values == Default::default() && profile.curves.is_empty() {
            match emptied {
                None => emptied = Some(name),
                Some(_) => super::references::remove_profile(project, &name),
            }
        }
    }
    emptied
}

/// `support` is left to the profile below, so that the chain keeps its shape on the living and hangs on the limp.
fn ramp(ragdoll: &Ragdoll, bones: &[String], preset: Preset) -> Profile {
    let (feel, size, links) = (preset.feel(), ragdoll.size(), ragdoll.find_or_all(bones));
    let way_up = |link: usize| -> Vec<Vec3> {
        let in_chain = ragdoll.lineage(link).take_while(|body| links.contains(body));
        in_chain.map(|body| ragdoll.bodies[body].rest.into()).collect()
    };
    let from_root = |link| way_up(link).windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>();
    let in_a_row = links.iter().map(|&link| way_up(link).len()).fold(1, usize::max);
    let pace = (in_a_row as f32 / USUAL_LINKS / size).sqrt().min(QUICKEST_PACE);
    let length = links.iter().map(|&link| from_root(link)).fold(f32::MIN_POSITIVE, f32::max);
    let hundredths = |value: f32| (value * 100.0).round() / 100.0;
    let mut profile = Profile::default();
    for &link in &links {
        let here = |[root, tip]: [f32; 2]| root + (tip - root) * from_root(link) / length;
        if preset == Preset::Jiggle {
            profiles::set(
                &mut profile.values,
                ragdoll,
                &[link],
                &[(Influence, 1.0), (Mode, 1.0), (Jiggle, USUAL_JIGGLE)],
            );
            continue;
        }
        let settings = [
            (Influence, 1.0),
            (Muscle, hundredths(here(feel.muscle) * pace)),
            (Damping, feel.damping),
            (Pin, 0.0),
            (Snap, 0.0),
            (Friction, 0.0),
            (RootInertia, 1.0),
            (MaxDrift, here(feel.max_drift).round()),
            (MaxLag, MaxLag.spec().max),
            (Drag, feel.drag),
            (Mode, 1.0),
        ];
        profiles::set(&mut profile.values, ragdoll, &[link], &settings);
    }
    if preset.is_light() {
        return profile;
    }
    let points = vec![[0.0, feel.assist[0]], [LOOSEST_SPEED * size, feel.assist[1]]];
    let response = Response { input: Input::Speed, points, eased: false };
    profile.curves.push(ChannelCurve { channel: Assist, bodies: bones.to_vec(), response });
    profile
}
