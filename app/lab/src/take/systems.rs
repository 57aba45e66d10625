//! What acts on a take in every step, besides its keys and cues. Each system is one module, which also keeps and
//! reads its own record in the take.

mod bout;
mod breakables;
mod cloth;
mod company;
mod dropping;
mod grips;
mod orders;
mod platform;
mod props;
mod riding;
mod stage_colliders;
mod water;

pub use bout::Verdict;
pub(super) use cloth::Shapes;
pub(super) use orders::Controlled;
pub use orders::weapon_of;

use super::Take;
use super::world::SceneWorld;
use crate::Error;
use dyn_clone::DynClone;
use tonus_core::{Transform, private_world};

/// In the order in which they act.
pub(super) type Systems<W> = Vec<Box<dyn System<W>>>;

/// `step` is the last before the pre-roll.
pub(super) fn in_a_scene(
    world: &mut SceneWorld,
    take: &mut Take,
    step: isize,
) -> Result<Systems<SceneWorld>, Error> {
    let company = company::Company::start(world, take, step)?;
    let commander: Box<dyn System<SceneWorld>> = match take.shot.scenario.balance.and_then(|it| it.bout) {
        Some(seed) => Box::new(bout::Bout::start(world, take, seed)?),
        None => Box::new(orders::Orders),
    };
    let breakables = breakables::Breakables::start(world, take)?;
    if !world.company.is_empty() || !world.props.is_empty() || take.shot.breakables().next().is_some() {
        world.show_characters();
    }
    Ok(vec![
        Box::new(props::Props::start(world, take)),
        Box::new(stage_colliders::StageColliders::default()),
        Box::new(water::Water),
        Box::new(platform::Platform),
        commander,
        Box::new(company),
        Box::new(grips::Grips::default()),
        Box::new(dropping::Dropping::start(world, take)),
        Box::new(breakables),
        Box::new(cloth::Cloths::new(take)),
    ])
}

pub(super) fn of_a_companion(take: &Take) -> Systems<private_world::Character> {
    vec![
        Box::new(stage_colliders::StageColliders::default()),
        Box::new(water::Water),
        Box::new(riding::Riding),
        Box::new(orders::Orders),
        Box::new(cloth::Cloths::new(take)),
    ]
}

pub(super) trait System<W>: DynClone + Send {
    /// Brings the world up to date. This is not counted in the cost of a step.
    fn prepare(&mut self, _: &mut Tick<W>) -> Result<(), Error> {
        Ok(())
    }

    fn before_step(&mut self, _: &mut Tick<W>) -> Result<(), Error> {
        Ok(())
    }

    fn after_step(&mut self, _: &mut Tick<W>) -> Result<(), Error> {
        Ok(())
    }
}

dyn_clone::clone_trait_object!(<W> System<W>);

/// The step that a character is taking.
pub(super) struct Tick<'a, W> {
    pub world: &'a mut W,
    pub take: &'a mut Take,
    /// A companion's carrier's, which has taken this step already.
    pub carrier: Option<&'a SceneWorld>,
    /// The step that ends at time 0 is number 0, and is the last of the pre-roll.
    pub number: isize,
    /// The keys at its end.
    pub pose: &'a [Transform],
    pub root: Transform,
    /// Whether the root is teleported in it.
    pub jumps: bool,
}
