//! The further characters of a take. Each is one more shot of the same scenario, and differs in its own fields.

use super::Shot;
use super::keys::Segment;
use crate::model::block::rotation_of;
use crate::model::error::invalid;
use crate::model::scenario::{
    Action, Carrier, Comparison, DamageTwin, Guest, Member, Objects, PathKey, RootPath,
};
use crate::take::{Assignment, TakeRequest};
use crate::{Document, Error, Project};
use glam::Vec3;
use tonus_core::Drawn;
use tonus_core::authoring::{Binding, Rigid, file, rest_from_bones, world_from_bones};

/// The most seconds that a member of a crowd is late with its cues, and with a clip that is no loop.
const LATEST: f32 = 0.5;

/// Why a character is in a take. All but a rival and a guest have a world of their own, so threads cannot change what they do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CharacterKind {
    /// The project's own, which the take is about.
    First,
    /// The one that the first rides.
    Carrier,
    /// With its label.
    Comparison(String),
    /// Takes its hits as a layer.
    DamageTwin,
    /// The second wrestler of a bout.
    Rival,
    /// One of the scenario's `characters`, with its name.
    Guest(String),
    Crowd,
}

impl CharacterKind {
    /// Whether it is in the first character's world.
    pub fn is_company(&self) -> bool {
        matches!(self, Self::Rival | Self::Guest(_))
    }
    /// What reports and traces call it. They do not list the first character or a crowd by name.
    pub fn label(&self) -> Option<&str> {
        match self {
            Self::First | Self::Crowd => None,
            Self::Carrier => Some("carrier"),
            Self::Comparison(label) | Self::Guest(label) => Some(label),
            Self::DamageTwin => Some("damage layer"),
            Self::Rival => Some("rival"),
        }
    }
}

/// Where a companion sits on its carrier.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Seat {
    bone: usize,
    bone_from_root: Rigid,
}

impl Seat {
    pub fn on(&self, carrier: &Drawn) -> Rigid {
        Rigid::from(&carrier.world(self.bone).unwrap_or_default()) * self.bone_from_root
    }
}

pub(super) fn facing_the_origin(start: Vec3) -> RootPath {
    let turn = [libm::atan2f(-start.x, -start.z).to_degrees(), 0.0, 0.0];
    RootPath { start: start.into(), keys: vec![PathKey { turn, ..PathKey::default() }] }
}

impl Shot {
    /// The carrier, or else the comparisons and the damage twin.
    pub(super) fn resolve_others(&mut self, document: &Document) -> Result<Vec<Self>, Error> {
        let (scenario, project) = (self.scenario.clone(), &document.project);
        let compared = scenario.comparisons.iter().map(|comparison| self.compared(project, comparison));
        let mut others = compared.collect::<Result<Vec<_>, _>>()?;
        others.extend(scenario.damage_twin.as_ref().map(|twin| self.damage_twin(twin)));
        scenario.carrier.as_ref().map_or(Ok(others), |carrier| Ok(vec![self.mount(document, carrier)?]))
    }

    /// The same character once more, this far from the first.
    fn beside(&self, kind: CharacterKind, offset: Vec3) -> Self {
        let mut other =
            Self { kind, others: Vec::new(), guests: Vec::new(), holds_on: false, ..self.clone() };
        other.path.start = (Vec3::from(self.path.start) + offset).into();
        other.targets.values_mut().filter(|target| !target.carried).for_each(|target| target.shift(offset));
        other
    }

    fn compared(&self, project: &Project, comparison: &Comparison) -> Result<Self, Error> {
        let mut tuning = file(&self.tuning).clone();
        tuning.solver = comparison.solver;
        for setting in &comparison.set {
            setting.parse::<Assignment>()?.apply_in(project, &mut tuning, self.profile.as_deref())?;
        }
        let kind = CharacterKind::Comparison(comparison.label.clone());
        Ok(Self { tuning: tuning.validated()?, ..self.beside(kind, comparison.offset.into()) })
    }

    fn damage_twin(&self, twin: &DamageTwin) -> Self {
        let mut other = self.beside(CharacterKind::DamageTwin, twin.offset.into());
        for cue in other.cues.iter_mut().filter(|cue| cue.action.is_hit()) {
            cue.action = Action::Signal { name: twin.event.clone() };
        }
        other
    }

    /// Another project's character in the same scenario, at this one's step and length.
    fn of_another(
        &self,
        document: &Document,
        clip: &Option<String>,
        profile: &Option<String>,
    ) -> Result<(Self, Binding), Error> {
        let mut document = document.clone();
        document.project.tuning.world = file(&self.tuning).world;
        let (clip, profile) = (clip.clone(), profile.clone());
        let request = TakeRequest {
            clip,
            profile,
            fps: Some(self.fps),
            detail: Some(self.detail),
            ..Default::default()
        };
        let (mut shot, binding) = Self::unplaced(&document, &self.scenario, self.stage.clone(), &request)?;
        shot.motion = document.library.motion(request.clip.as_deref())?;
        shot.set_seconds(self.seconds)?;
        shot.holds_on = false;
        Ok((shot, binding))
    }

    pub(super) fn resolve_guests(&self, document: &Document) -> Result<Vec<Self>, Error> {
        let resolve = |(place, guest): (u32, &Guest)| {
            let named = |error: Error| invalid(self.scenario.place(&guest.name), error.to_string());
            let other = document.other(guest.file.as_deref()).map_err(|error| named(error.into()))?;
            let (shot, _) = self.of_another(other, &guest.clip, &guest.profile).map_err(named)?;
            let (kind, path, cues) =
                (CharacterKind::Guest(guest.name.clone()), guest.path.clone().into(), guest.cues.clone());
            Ok(Self {
                kind,
                path,
                cues,
                targets: Default::default(),
                seed: self.seed.wrapping_add(place),
                ..shot
            })
        };
        (1..).zip(&self.scenario.characters).map(resolve).collect()
    }

    /// Seats this character on its carrier, and gives the carrier's shot. That gets the objects and the path, and
    /// the companion keeps the cues and what it holds.
    fn mount(&mut self, document: &Document, carrier: &Carrier) -> Result<Self, Error> {
        let (mut shot, binding) =
            self.of_another(document.other(Some(&carrier.file))?, &carrier.clip, &carrier.profile)?;
        (shot.kind, shot.path) = (CharacterKind::Carrier, self.path.clone());
        (shot.objects, shot.levels, shot.looks) =
            (Objects { held: Vec::new(), ..self.objects.clone() }, self.levels.clone(), self.looks.clone());
        shot.find_footing(&binding);
        shot.floor = shot.floor_for(&binding);
        let bone = shot.bone(&carrier.bone)?;
        let rest = Rigid::of(&rest_from_bones(&shot.library.rig.skeleton)[bone]);
        let axes = Rigid::new(Vec3::ZERO, rest.rotation.conjugate());
        let bone_from_root = axes * Rigid::new(carrier.offset.into(), rotation_of(carrier.turn));
        (self.seat, self.floor) = (Some(Seat { bone, bone_from_root }), shot.floor);
        Ok(shot)
    }

    /// The second wrestler, opposite across the origin. It gets no cues, and holds nothing.
    pub(in crate::take) fn rival(&self) -> Self {
        let path = facing_the_origin(Vec3::from(self.path.start) * Vec3::new(-1.0, 1.0, -1.0));
        let mut rival =
            Self { kind: CharacterKind::Rival, others: Vec::new(), path: path.into(), ..self.clone() };
        (rival.cues, rival.objects.held, rival.objects.props, rival.looks, rival.holds_on) =
            Default::default();
        rival
    }

    /// The members of the crowd, without the first character.
    pub(in crate::take) fn crowd(&self) -> Vec<Self> {
        let Some(crowd) = self.scenario.crowd else { return Vec::new() };
        let member =
            |member| Self { detail: self.detail.max(crowd.detail_of(&member)), ..self.member(member) };
        crowd.members().map(member).collect()
    }

    fn member(&self, Member { offset, yaw, phase }: Member) -> Self {
        let mut other = Self { path: self.path.clone(), ..self.beside(CharacterKind::Crowd, offset) };
        // Loose and breakable things, and what is aimed at the first character's place, are its alone.
        (other.objects.props, other.looks) = Default::default();
        other.objects.statics.retain(|block| block.breakable.is_none());
        other.cues.retain(|cue| !matches!(cue.action, Action::Throw { .. } | Action::Drag { .. }));
        other.seed = self.seed ^ phase.to_bits();
        let keys = &mut other.path.keys;
        keys.extend(keys.is_empty().then(PathKey::default));
        keys.iter_mut().for_each(|key| key.turn[0] += yaw);
        let (hips, delay) = (other.first_hips(), phase * LATEST);
        other.cues.iter_mut().for_each(|cue| cue.time += delay);
        other.clip_start =
            f64::from(if self.motion.is_loop() { -phase * self.motion.duration() } else { delay });
        // A loop that travels has got some way by its phase, which would close up the crowd.
        let head_start = (other.first_hips() - hips).with_y(0.0);
        other.path.start = (Vec3::from(self.path.start) + offset - head_start).into();
        other
    }

    /// Where the root body's bone is keyed at time 0.
    fn first_hips(&self) -> Vec3 {
        let (skeleton, mut pose) = (&self.library.rig.skeleton, Vec::new());
        let root = Segment::first(self).sample(self, 0.0, &mut pose);
        let bone = self.ragdoll().bodies.first().and_then(|body| skeleton.find(&body.bone)).unwrap_or(0);
        world_from_bones(skeleton, &pose, &root.to_transform())[bone].translation.into()
    }
}
