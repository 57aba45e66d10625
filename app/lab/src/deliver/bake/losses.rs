//! Says what an exported file cannot hold.

use tonus_core::authoring::{Channel, SelfCollision, TuningFile};

/// Things that a warning names before it only counts them.
const MOST_NAMED: usize = 6;

/// The channels that have no counterpart, each with the value at which a plain ragdoll does the same.
const LOST_CHANNELS: [(Channel, f32); 10] = [
    (Channel::Jiggle, 0.0),
    (Channel::Influence, 1.0),
    (Channel::Pin, 0.0),
    (Channel::Snap, 0.0),
    (Channel::Assist, 0.0),
    (Channel::Support, 0.0),
    (Channel::RootInertia, 1.0),
    (Channel::MaxDrift, 180.0),
    (Channel::MaxLag, 200.0),
    (Channel::Drag, 0.0),
];

/// A sentence for each thing that this tuning uses and glTF's rigid bodies cannot hold.
pub(super) fn not_carried(tuning: &TuningFile, profile: Option<&str>) -> Vec<String> {
    let bodies = &tuning.ragdoll.bodies;
    let is_used = |(channel, plain): &&(Channel, f32)| {
        bodies.iter().any(|body| tuning.value(profile, &body.bone, *channel) != *plain)
    };
    let channels = LOST_CHANNELS.iter().filter(is_used).map(|(channel, _)| channel.spec().name);
    let profiles = tuning.profiles.keys().map(String::as_str).filter(|name| Some(*name) != profile);
    let own = profile.and_then(|name| tuning.profiles.get(name));
    let passengers = bodies.iter().filter(|body| body.passenger).map(|body| body.bone.as_str());
    let riders = bodies.iter().flat_map(|body| &body.riders).map(String::as_str);
    let cloths = crate::model::cloth::sheets(tuning).unwrap_or_default();
    let lists: [(&str, Vec<&str>); 8] = [
        ("Equipment", tuning.equipment.iter().map(|item| item.name.as_str()).collect()),
        ("Capes and flags", cloths.iter().map(|sheet| sheet.name.as_str()).collect()),
        ("Channels that hold the character to its keys or change how it is drawn", channels.collect()),
        ("The other profiles", profiles.collect()),
        ("Reactions", tuning.reactions.keys().map(String::as_str).collect()),
        ("Layers", tuning.layers.iter().map(|layer| layer.name.as_str()).collect()),
        ("Chains that hang without pulling on their parents, which now do", passengers.collect()),
        ("Bones that ride a body which is not above them, which now stay behind", riders.collect()),
    ];
    let others = [
        (true, "Clips: the motors pull toward the rest pose, and limits do not give way to keyframes."),
        (own.is_some_and(|own| !own.curves.is_empty() || own.weight.is_some()), "The profile's curves."),
        (!tuning.rules.is_empty(), "Rules."),
        (tuning.aim.is_some(), "Aim."),
        (tuning.balance.is_some(), "Balance."),
        (
            tuning.solver.self_collision == SelfCollision::UnlessKeyed,
            "Bodies passing through each other where the keys overlap them: only those that touch at rest do.",
        ),
        (
            true,
            "Friction that is multiplied with the ground's: in the glTF draft, `multiply` loses to any other rule that the ground has, and in Tonus it wins.",
        ),
        (true, "The solver's settings, the physics step and gravity, which are the engine's."),
    ];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    let lists = lists.map(|(what, names)| format!("{what}: {}.", names.join(", ")));
    lists.chain(others.into_iter().filter(|(is_used, _)| *is_used).map(|(_, what)| what.to_owned())).collect()
}

/// The first few, and how many more there are.
pub(super) fn listed(things: &[impl AsRef<str>]) -> String {
    let named: Vec<&str> = things.iter().take(MOST_NAMED).map(AsRef::as_ref).collect();
    match things.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
