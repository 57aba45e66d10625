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
    pub title: &'static str,
    /// A sentence on what it shows, and one on what to try.
    pub about: &'static str,
    pub to_try: &'static str,
    /// The clip that the editor opens on, where no scenario names one: an idle gives physics nothing to show.
    pub opening_clip: Option<&'static str>,
    build: fn() -> Result<Document, Error>,
}

impl Sample {
    const fn new(
        name: &'static str,
        build: fn() -> Result<Document, Error>,
        [title, about, to_try]: [&'static str; 3],
    ) -> Self {
        Self { name, title, about, to_try, opening_clip: None, build }
    }

    const fn opening_on(self, clip: &'static str) -> Self {
        Self { opening_clip: Some(clip), ..self }
    }

    pub fn document(&self) -> Result<Document, Error> {
        (self.build)()
    }
}

/// The one that plays behind the start screen.
pub const SHOWCASE: &Sample = &ALL[4];

/// The first is the one that the editor opens on when it has no start screen.
pub const ALL: &[Sample] = &[
    Sample::new(
        "mannequin",
        characters::mannequin,
        [
            "Mannequin",
            "A new project for a biped.",
            "Drag the first slider toward Loose, and watch the arms.",
        ],
    )
    .opening_on("run"),
    Sample::new(
        "quadruped",
        characters::quadruped,
        [
            "Quadruped",
            "A new project for an animal.",
            "In Ragdoll, choose the first bone of the tail, and make it a chain.",
        ],
    )
    .opening_on("run"),
    Sample::new(
        "guard",
        characters::guard,
        ["Guard", "A new project for a rig with weapons.", "In Ragdoll, open Gear and hide the club."],
    )
    .opening_on("swing"),
    Sample::new(
        "shove",
        fighting::shove,
        [
            "Shove",
            "A shove is caught in steps: standing, running and by a wall.",
            "In Test, drag the hit along the timeline, or make it stronger.",
        ],
    ),
    Sample::new(
        "trip",
        fighting::trip,
        [
            "Trip",
            "A runner trips, breaks the fall, and gets up.",
            "In Hits, open Behaviours and switch Falling off.",
        ],
    ),
    Sample::new(
        "down-the-stairs",
        fighting::down_the_stairs,
        [
            "Down the stairs",
            "Knocked down a flight of stairs, and up again.",
            "Press X, and click or drag the character as it falls.",
        ],
    ),
    Sample::new(
        "shot",
        fighting::shot,
        ["Shot", "A hand goes to the wound, and each seed dies differently.", "In Test, change Variation."],
    ),
    Sample::new(
        "brawl",
        fighting::brawl,
        [
            "Brawl",
            "Blows add up, from a flinch to a knock-down.",
            "Drag the hits apart on the timeline, so that it recovers between them.",
        ],
    ),
    Sample::new(
        "death-by-a-wall",
        impacts::death_by_a_wall,
        [
            "Death by a wall",
            "A death clip and a baton slide along a wall.",
            "Scrub past 2.2 s, and watch a rule take over under Driving now.",
        ],
    ),
    Sample::new(
        "force-pull",
        impacts::force_pull,
        ["Force pull", "Dragged through the air, and through crates.", "In Test, make a crate heavier."],
    ),
    Sample::new(
        "through-the-window",
        breakables::through_the_window,
        ["Through the window", "Glass, wood and concrete break.", "Choose the scenario demolition."],
    ),
    Sample::new(
        "get-up",
        impacts::get_up,
        [
            "Get up",
            "Staggered, felled, and up again from the back or the front.",
            "Compare the scenarios face-up and face-down.",
        ],
    ),
    Sample::new(
        "gunslinger",
        gunslinger::gunslinger,
        ["Gunslinger", "Runs, aims two pistols at two targets, and is shot.", "Press I, and drag a target."],
    ),
    Sample::new(
        "ledge-hang",
        hanging::ledge_hang,
        ["Ledge hang", "The arms keep their keys, and the rest is physics.", "Press X, and pull a foot."],
    ),
    Sample::new(
        "climb",
        hanging::climb,
        [
            "Climb",
            "The body sways between hands that keep their keys.",
            "Choose the profile tight, to see it without physics.",
        ],
    ),
    Sample::new(
        "rope-swing",
        hanging::rope_swing,
        ["Rope swing", "The body and the legs trail through a swing.", "Select a leg, and lower its Muscle."],
    ),
    Sample::new(
        "monkey-bars",
        hanging::monkey_bars,
        ["Monkey bars", "Only the hips swing, under keyed arms.", "Raise Influence to 1."],
    ),
    Sample::new(
        "slide",
        footing::slide,
        ["Slide", "A loose upper body on a swerving slide.", "Drag the second slider toward Heavy."],
    ),
    Sample::new(
        "headwind",
        footing::headwind,
        ["Headwind", "Gusts buffet a walk into the wind.", "In Test, choose the wind and raise its gusts."],
    ),
    Sample::new(
        "beam",
        footing::beam,
        ["Beam", "A wobble that Max drift keeps in balance.", "Under Advanced, raise Max drift."],
    ),
    Sample::new(
        "start-stop-turn",
        footing::start_stop_turn,
        [
            "Start, stop, turn",
            "Physics only while speed or heading changes.",
            "Press P, and drive it yourself.",
        ],
    ),
    Sample::new(
        "platform",
        footing::platform,
        [
            "Platform",
            "A moving platform and a teleport disturb nothing.",
            "In Test, speed up a platform key.",
        ],
    ),
    Sample::new(
        "tail",
        tail::tail,
        ["Tail", "A tail and ears from Make chain loosen with speed.", "Choose the scenario zigzag."],
    ),
    Sample::new(
        "cape-in-the-wind",
        cape::cape_in_the_wind,
        [
            "Cape in the wind",
            "A cape billows in gusts, and streams in a run.",
            "In Ragdoll, open Cloth and change the fabric.",
        ],
    ),
    Sample::new(
        "companion",
        companion::companion,
        ["Companion", "A droid rides on the mannequin's back.", "Loosen the antennae."],
    ),
    Sample::new(
        "cliff-tumble",
        outdoors::cliff_tumble,
        [
            "Cliff tumble",
            "A run goes over a cliff, and tumbles down it.",
            "In Test, open Stage and move the start on the map.",
        ],
    ),
    Sample::new(
        "river",
        outdoors::river,
        [
            "River",
            "Knocked into a river, and carried away among crates.",
            "In Test, open Stage and speed up the river.",
        ],
    ),
    Sample::new(
        "sumo",
        standing::sumo,
        ["Sumo", "Two wrestlers with no clips.", "Press P, and take one over from the keyboard."],
    ),
    Sample::new(
        "sword",
        standing::sword,
        ["Sword", "A sword follows a drawn path, and an arm is severed.", "Press U, and draw another swing."],
    ),
    Sample::new(
        "crowd",
        crowd::crowd,
        [
            "Crowd",
            "A hundred characters, each with physics of its own.",
            "In Test, change Detail, and read the cost under Ragdoll > Rig.",
        ],
    ),
    Sample::new(
        "chain",
        chain::chain,
        [
            "Chain",
            "The settings that calm joints, side by side.",
            "Compare the stretch and the cost of each.",
        ],
    ),
];
