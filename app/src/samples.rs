//! The built-in sample projects. The first scenario of each shows what it is about.

mod breakables;
mod cape;
mod chain;
mod characters;
mod companion;
mod crowd;
mod fighting;
mod footing;
mod gunslinger;
mod hanging;
mod impacts;
mod outdoors;
mod parts;
mod standing;
mod tail;

use tonus_lab::{Document, Error};

/// A project that is generated when it is asked for.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// Its file's name, without the extension.
    pub name: &'static str,
    /// One sentence on what it shows.
    pub about: &'static str,
    /// The clip that the editor opens on, where no scenario names one: an idle gives physics nothing to show.
    pub opening_clip: Option<&'static str>,
    build: fn() -> Result<Document, Error>,
}

impl Sample {
    const fn new(name: &'static str, build: fn() -> Result<Document, Error>, about: &'static str) -> Self {
        Self { name, about, opening_clip: None, build }
    }

    const fn opening_on(self, clip: &'static str) -> Self {
        Self { opening_clip: Some(clip), ..self }
    }

    pub fn document(&self) -> Result<Document, Error> {
        (self.build)()
    }
}

/// The first is the one that the editor opens on.
pub const ALL: &[Sample] = &[
    Sample::new("mannequin", characters::mannequin, "Our mannequin, with the stock profiles.")
        .opening_on("run"),
    Sample::new("quadruped", characters::quadruped, "Our quadruped, with the stock profiles.")
        .opening_on("run"),
    Sample::new("shove", fighting::shove, "A shove is caught in steps: standing, running and by a wall."),
    Sample::new("trip", fighting::trip, "A runner trips, breaks the fall, and gets up."),
    Sample::new(
        "down-the-stairs",
        fighting::down_the_stairs,
        "Knocked down a flight of stairs, and up again.",
    ),
    Sample::new("shot", fighting::shot, "A hand goes to the wound, and each seed dies differently."),
    Sample::new("brawl", fighting::brawl, "Blows add up, from a flinch to a knock-down."),
    Sample::new("death-by-a-wall", impacts::death_by_a_wall, "A death clip and a baton slide along a wall."),
    Sample::new("force-pull", impacts::force_pull, "Dragged through the air, and through crates."),
    Sample::new("through-the-window", breakables::through_the_window, "Glass, wood and concrete break."),
    Sample::new("get-up", impacts::get_up, "Staggered, felled, and up again from the back or the front."),
    Sample::new("gunslinger", gunslinger::gunslinger, "Runs, aims two pistols at two targets, and is shot."),
    Sample::new("ledge-hang", hanging::ledge_hang, "The arms keep their keys, and the rest is physics."),
    Sample::new("climb", hanging::climb, "The body sways between hands that keep their keys."),
    Sample::new("rope-swing", hanging::rope_swing, "The body and the legs trail through a swing."),
    Sample::new("monkey-bars", hanging::monkey_bars, "Only the hips swing, under keyed arms."),
    Sample::new("slide", footing::slide, "A loose upper body on a swerving slide."),
    Sample::new("headwind", footing::headwind, "Gusts buffet a walk into the wind."),
    Sample::new("beam", footing::beam, "A wobble that Max drift keeps in balance."),
    Sample::new("start-stop-turn", footing::start_stop_turn, "Physics only while speed or heading changes."),
    Sample::new("platform", footing::platform, "A moving platform and a teleport disturb nothing."),
    Sample::new("tail", tail::tail, "A tail and ears from Make chain loosen with speed."),
    Sample::new("cape-in-the-wind", cape::cape_in_the_wind, "A cape billows in gusts, and streams in a run."),
    Sample::new("companion", companion::companion, "A droid rides on the mannequin's back."),
    Sample::new("cliff-tumble", outdoors::cliff_tumble, "A run goes over a cliff, and tumbles down it."),
    Sample::new("river", outdoors::river, "Knocked into a river, and carried away among crates."),
    Sample::new("sumo", standing::sumo, "Two wrestlers with no clips. Take one over from the keyboard."),
    Sample::new("sword", standing::sword, "A sword follows a drawn path, and an arm is severed."),
    Sample::new("crowd", crowd::crowd, "A hundred characters, each with physics of its own."),
    Sample::new("chain", chain::chain, "The settings that calm joints, side by side."),
];
