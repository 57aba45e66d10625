//! What a character's behaviours did in each step of a take.

use super::{Frame, Take};
use tonus_core::authoring::{self, Figure, Tread};
use tonus_core::{Behaviour, Character};

/// The parts of the body that behaviours take separately.
pub const PARTS: [&str; 5] = ["Head", "Trunk", "Left arm", "Right arm", "Legs"];

/// The behaviour that has each of the [`PARTS`].
pub type Owners = [Option<Behaviour>; PARTS.len()];

#[derive(Debug, Clone, Default)]
pub(super) struct Conduct {
    /// From each step at which they changed.
    owners: Vec<(usize, Owners)>,
    /// For each step in which the ground moved the feet.
    treads: Vec<(usize, Box<[Tread]>)>,
    figure: Option<Figure>,
}

/// One behaviour's time with one part.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spell {
    pub behaviour: Behaviour,
    pub from: f64,
    pub until: f64,
}

/// In an animator's words.
pub fn behaviour_label(behaviour: Behaviour) -> &'static str {
    match behaviour {
        Behaviour::Stagger => "Stagger",
        Behaviour::Returning => "Stepping back",
        Behaviour::Falling => "Falling",
        Behaviour::Lying => "Down",
        Behaviour::GettingUp => "Getting up",
        Behaviour::Wound => "Wound",
        Behaviour::Dying => "Dying",
        _ => "Uneven ground",
    }
}

impl Take {
    pub(super) fn record_conduct<Host>(&mut self, character: &Character<Host>, step: usize) {
        let (conduct, owners) = (&mut self.conduct, authoring::owners(character));
        if owners != conduct.owners.last().map(|(_, last)| *last).unwrap_or_default() {
            conduct.owners.push((step, owners));
        }
        if authoring::treads(character).any(|tread| tread != Tread::default()) {
            conduct.figure.get_or_insert_with(|| Figure::new(&self.binding));
            conduct.treads.push((step, authoring::treads(character).collect()));
        }
    }

    pub fn owners(&self, time: f64) -> Owners {
        let (owners, step) = (&self.conduct.owners, self.step_at(time).0.max(1));
        owners[..owners.partition_point(|(from, _)| *from <= step)].last().map(|it| it.1).unwrap_or_default()
    }

    /// When behaviours have one of the [`PARTS`], in order.
    pub fn spells(&self, part: usize) -> Vec<Spell> {
        let mut spells: Vec<Spell> = Vec::new();
        let mut runs =
            self.conduct.owners.chunk_by(|a, b| a.1[part] == b.1[part]).map(|run| run[0]).peekable();
        let start = |step: usize| (step - 1) as f64 / self.shot.step_hz();
        while let Some((step, owners)) = runs.next() {
            let until = runs.peek().map_or(self.duration(), |(next, _)| start(*next));
            spells.extend(owners[part].map(|behaviour| Spell { behaviour, from: start(step), until }));
        }
        spells
    }

    /// Sets the ghost's feet on the ground as the character's were, so that it shows what the physics follows.
    pub(super) fn tread_ghost(&self, step: usize, share: f32, frame: &mut Frame) {
        let Conduct { treads, figure: Some(figure), .. } = &self.conduct else { return };
        let of = |step: usize| {
            treads.binary_search_by_key(&step.max(1), |it| it.0).ok().map(|at| &treads[at].1[..])
        };
        let (earlier, later) = (of(step.saturating_sub(1)), of(step));
        let Some(count) = earlier.or(later).map(<[Tread]>::len) else { return };
        let between = |index: usize| {
            let [from, to] = [earlier, later].map(|treads| treads.map(|it| it[index]).unwrap_or_default());
            Tread { lift: from.lift + (to.lift - from.lift) * share, slope: from.slope.lerp(to.slope, share) }
        };
        let treads: Vec<Tread> = (0..count).map(between).collect();
        authoring::tread_ghost(&self.binding, figure, &frame.root, &treads, &mut frame.drawn);
    }
}
