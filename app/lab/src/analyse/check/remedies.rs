//! Edits that might fix a finding. Simulation decides which does.

use super::ownership::is_users;
use super::reference::Reference;
use crate::analyse::causes::body_words;
use crate::edit::bodies;
use crate::model::profiles::{self, values_mut};
use crate::model::scenario::Action;
use crate::take::{Frame, Take};
use crate::{Document, Project};
use std::sync::Arc;
use tonus_core::authoring::Channel::{self, *};
use tonus_core::authoring::{Body, Ragdoll, Solver, TuningFile, file};

/// The most substeps that a fix asks for: beyond this a character costs too much for a game.
pub(super) const MOST_SUBSTEPS: u32 = 32;
/// Seconds: a cross-fade that hides a difference of a limb's length.
const CALM_FADE: f32 = 0.3;

/// A bone, a channel and its new value.
pub(super) type Setting = (String, Channel, f32);

#[derive(Clone)]
pub(super) struct Remedy {
    pub action: String,
    pub edit: Arc<dyn Fn(&mut Project) + Send + Sync>,
}

impl std::fmt::Debug for Remedy {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.action)
    }
}

impl Remedy {
    pub fn new(action: impl Into<String>, edit: impl Fn(&mut Project) + Send + Sync + 'static) -> Self {
        Self { action: action.into(), edit: Arc::new(edit) }
    }

    pub fn applied_to(&self, document: &Document) -> Document {
        let mut edited = document.clone();
        (self.edit)(&mut edited.project);
        edited
    }

    pub fn solver(action: impl Into<String>, edit: impl Fn(&mut Solver) + Send + Sync + 'static) -> Self {
        Self::new(action, move |project| edit(&mut project.tuning.solver))
    }

    pub fn body(
        action: impl Into<String>,
        bone: &str,
        edit: impl Fn(&mut Body) + Send + Sync + 'static,
    ) -> Self {
        let bone = bone.to_owned();
        Self::new(action, move |project| {
            bodies::on(&mut project.tuning.ragdoll, &bone).into_iter().for_each(&edit)
        })
    }

    pub fn values(action: String, profile: Option<&str>, values: Vec<Setting>) -> Self {
        let profile = profile.map(str::to_owned);
        Self::new(format!("{action} in {}", profile_words(profile.as_deref())), move |project| {
            for (bone, channel, value) in &values {
                if project.tuning.value(profile.as_deref(), bone, *channel) != *value {
                    values_mut(&mut project.tuning, profile.as_deref()).set(bone, *channel, *value);
                }
            }
        })
    }

    pub fn substeps(count: u32) -> Self {
        Self::solver(format!("Raise the substeps to {count}"), move |it| it.substeps = it.substeps.max(count))
    }

    /// Gives a body back each part that the automatic ragdoll fitted, one remedy a part.
    pub fn refits(tuning: &TuningFile, body: usize, reference: &Reference) -> Option<[Self; 3]> {
        let (bone, part) = (&tuning.ragdoll.bodies[body].bone, part_words(&tuning.ragdoll, body));
        let Body { mass, shape, limit, .. } = reference.fitted(bone)?.clone();
        Some([
            Self::body(format!("Give the {part} its fitted mass, {mass} kg"), bone, move |it| it.mass = mass),
            Self::body(format!("Give the {part} its fitted shape"), bone, move |it| it.shape = shape.clone()),
            Self::body(format!("Give the {part} its fitted limit"), bone, move |it| it.limit = limit),
        ])
    }
}

/// A body's name in the singular, so that one sentence serves for all.
pub(super) fn part_words(ragdoll: &Ragdoll, body: usize) -> String {
    match body_words(ragdoll, body).0.as_str() {
        "hips" => "pelvis".to_owned(),
        toes @ ("left toes" | "right toes") => toes.replace("toes", "forefoot"),
        part => part.to_owned(),
    }
}

pub(super) fn profile_words(profile: Option<&str>) -> String {
    profile.map_or("the base values".to_owned(), |name| format!("\"{name}\""))
}

/// Where a take goes wrong.
pub(super) struct Fault<'a> {
    pub take: &'a Take,
    pub body: usize,
    /// Seconds into the take.
    pub time: f64,
    pub reference: &'a Reference,
}

impl Fault<'_> {
    /// A rule's own remedies, and then those for any fault. Those that leave the user's values alone come first.
    pub fn remedies(&self, mut remedies: Vec<Remedy>) -> Vec<Remedy> {
        remedies.extend(self.stock_values());
        remedies.extend(Remedy::refits(self.tuning(), self.body, self.reference).into_iter().flatten());
        let action = "Put the solver back to its stock settings";
        remedies.push(Remedy::solver(action, |it| *it = Solver::default()));
        remedies
    }

    /// Why physics has no say over this body, if it has none.
    pub fn keyed_cause(&self) -> Option<String> {
        self.take.binding.chain(self.body).find_map(|body| {
            let why = match [Mode, Influence].map(|channel| self.value(body, channel)) {
                [0.0, _] if body == self.body || self.take.binding.bodies[body].parent.is_none() => {
                    "is animated"
                }
                [_, 0.0] if body == self.body => "has no Influence",
                _ => return None,
            };
            Some(format!("the {} {why}, so it follows its keyframes through anything", self.part(body)))
        })
    }

    /// Whether the ghost's root body or this one is under the ground.
    pub fn is_keyed_under_the_floor(&self) -> bool {
        let mut frame = Frame::default();
        self.take.frame(self.time, &mut frame);
        let places = [0, self.body].map(|body| frame.detail().ghost_bodies[body].position);
        places.into_iter().any(|place| place.y < self.take.shot.ground_under(place))
    }

    /// What keeps a character near its keyframes.
    pub fn to_follow_keys(&self) -> Vec<Remedy> {
        let name = self.take.shot.scenario.name.clone();
        let floor = Remedy::new("Let the floor give way", move |project| {
            let scenarios = project.scenarios.iter_mut().filter(|scenario| scenario.name == name);
            scenarios.for_each(|scenario| scenario.floor_gives_way = true);
        });
        let as_natural = |what: &str, channels: &[Channel]| {
            let bones = self.tuning().ragdoll.bodies.iter().map(|body| &body.bone);
            let slots = bones.flat_map(|bone| channels.iter().map(move |&channel| (bone, channel)));
            let stock = &self.reference.stock.profiles[profiles::DEFAULT].values;
            let values =
                slots.filter_map(|(bone, channel)| Some((bone.clone(), channel, stock.get(bone, channel)?)));
            self.values(format!("Set {what} as a new project has it"), values.collect())
        };
        vec![
            floor,
            as_natural("Pin", &[Pin]),
            as_natural("Max lag", &[MaxLag]),
            as_natural("Pin, Snap and Max lag", &[Pin, Snap, MaxLag]),
        ]
    }

    fn tuning(&self) -> &TuningFile {
        file(&self.take.shot.tuning)
    }

    fn profile(&self) -> Option<&str> {
        self.take.shot.profile.as_deref()
    }

    fn bone(&self, body: usize) -> &String {
        &self.tuning().ragdoll.bodies[body].bone
    }

    pub fn part(&self, body: usize) -> String {
        part_words(&self.tuning().ragdoll, body)
    }

    pub fn value(&self, body: usize, channel: Channel) -> f32 {
        self.take.shot.value_in(self.profile(), body, channel)
    }

    /// On the body and its opposite, so that the two sides stay alike.
    pub fn set(&self, channel: Channel, value: f32) -> Remedy {
        let opposite = crate::model::anatomy::mirror_bodies(&self.tuning().ragdoll)[self.body];
        if opposite == self.body || self.value(opposite, channel) != self.value(self.body, channel) {
            return self.set_on(&[self.body], &self.part(self.body), channel, value);
        }
        let [first, second] = [self.body.min(opposite), self.body.max(opposite)].map(|body| self.part(body));
        self.set_on(&[self.body, opposite], &format!("{first} and the {second}"), channel, value)
    }

    pub fn set_on(&self, bodies: &[usize], name: &str, channel: Channel, value: f32) -> Remedy {
        let values = bodies.iter().map(|&body| (self.bone(body).clone(), channel, value)).collect();
        self.values(format!("Set {} to {value} on the {name}", channel.spec().label), values)
    }

    /// Sets them in the profile that plays.
    fn values(&self, action: String, values: Vec<Setting>) -> Remedy {
        Remedy::values(action, self.profile(), values)
    }

    pub fn solver(&self) -> Vec<Remedy> {
        let solver = self.tuning().solver;
        if !solver.always_full {
            return Vec::new();
        }
        let more = |count: u32| [2, 4].map(|times| (count.max(2) * times).min(MOST_SUBSTEPS));
        if self.take.shot.release.is_none() {
            return more(solver.substeps).map(Remedy::substeps).into();
        }
        let limp = |count: u32| {
            let action = format!("Raise the limp substeps to {count}");
            Remedy::solver(action, move |it| it.limp_substeps = it.limp_substeps.max(count))
        };
        more(solver.limp_substeps).map(limp).into()
    }

    pub fn joint_closers(&self) -> Vec<Remedy> {
        if !self.tuning().solver.always_full {
            return Vec::new();
        }
        vec![
            Remedy::solver("Turn on the solver's rope", |it| it.rope = true),
            Remedy::solver("Turn on reduced coordinates", |it| it.reduced_coordinates = true),
            Remedy::solver("Turn on projection", |it| it.projection = true),
        ]
    }

    /// One keyed body shoves the rest through with it, so all are freed.
    pub fn simulated(&self) -> Remedy {
        let all = (0..self.take.binding.bodies.len()).flat_map(|body| [(body, Mode), (body, Influence)]);
        let keyed = all.filter(|&(body, channel)| self.value(body, channel) == 0.0);
        let least = |channel| if channel == Mode { 1.0 } else { 0.1 };
        let values = keyed.map(|(body, channel)| (self.bone(body).clone(), channel, least(channel)));
        self.values("Simulate every body, with an Influence of at least 0.1".to_owned(), values.collect())
    }

    pub fn fades(&self) -> Remedy {
        let name = self.take.shot.scenario.name.clone();
        Remedy::new(format!("Let switches of profile fade for at least {CALM_FADE} s"), move |project| {
            let scenarios = project.scenarios.iter_mut().filter(|scenario| scenario.name == name);
            let cues =
                scenarios.flat_map(|scenario| &mut scenario.cues).filter_map(|cue| match &mut cue.action {
                    Action::Profile { fade_s, .. }
                    | Action::GetUp { fade_s, .. }
                    | Action::Limp { fade_s } => Some(fade_s),
                    _ => None,
                });
            let rules = project.tuning.rules.iter_mut().map(|rule| &mut rule.fade_s);
            cues.chain(rules).for_each(|fade| *fade = fade.max(CALM_FADE));
        })
    }

    /// For each channel that the user changed on the way from the root to the body, and then for all of them.
    fn stock_values(&self) -> Vec<Remedy> {
        let stock = &self.reference.stock;
        let model =
            self.profile().filter(|name| stock.profiles.contains_key(*name)).or(Some(profiles::DEFAULT));
        let back = |channel: Channel| -> Vec<Setting> {
            let bones = self.take.binding.chain(self.body).map(|body| self.bone(body));
            let changed = bones.filter(|bone| is_users(self.tuning(), stock, self.profile(), bone, channel));
            changed.map(|bone| (bone.clone(), channel, stock.value(model, bone, channel))).collect()
        };
        let remedy = |what: &str, values| {
            let action = format!("Put {what} back to stock on the {} and above it", self.part(self.body));
            self.values(action, values)
        };
        let changed: Vec<_> =
            Channel::ALL.map(back).into_iter().filter(|values| !values.is_empty()).collect();
        let all = (changed.len() > 1).then(|| remedy("every channel", changed.concat()));
        changed.into_iter().map(|values| remedy(values[0].1.spec().label, values)).chain(all).collect()
    }
}
