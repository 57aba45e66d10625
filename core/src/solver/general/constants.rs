//! The general solver's tolerances. Lengths and speeds are for a character 1.8 m tall, and are multiplied by its size.

/// Solves of one substep, each from the last one's impulses: the usual number, and the most.
pub const PASSES: [usize; 2] = [4, 16];
/// m: a solution that is within the first of these is final at once, and within the second after the usual passes.
pub const SOLVED_ERROR: [f32; 2] = [0.0001, 0.001];
/// rad: the most that a body should turn in one substep, within which its levers stay true.
pub const SUBSTEP_TURN: f32 = 0.2;
/// m: the most that it should travel in one, near a mesh or an edge.
pub const SUBSTEP_TRAVEL: f32 = 0.09;
/// The most substeps that a step is cut into.
pub const MOST_SUBSTEPS: u32 = 24;
/// The fewest for a character that is pinned or balancing, with which it tracks as it does when it touches nothing.
pub const DRIVEN_SUBSTEPS: u32 = 3;
/// How much firmer a contact is than the whole character's mass. With more, passes disagree about what touches.
pub const CONTACT_WEIGHT: f32 = 2.0;
/// The points of one body that get all of that. More share it.
pub const FIRM_POINTS: f32 = 2.0;
/// How much firmer a limit is, against the inertia of the character's heaviest joint.
pub const LIMIT_WEIGHT: f32 = 10.0;
/// The inertia that a limp joint has of its own, as a share of a limit's weight. Without it a landing whips hands and feet.
pub const ROTOR_SHARE: f32 = 1.0 / 600.0;
/// m/s²: the most that a contact remembers, over its weight. That is about twice the character's own weight.
pub const REMEMBERED_LOAD: f32 = 10.0;
/// m: a point this near an obstacle or another body is watched, even at rest.
pub const CONTACT_MARGIN: f32 = 0.006;
/// m: the overlap at which bodies rest.
pub const CONTACT_SLOP: f32 = 0.00028;
/// The share of a deeper overlap, or of a turn beyond a limit, that one substep undoes.
pub const OVERLAP_UNDONE: f32 = 0.3;
/// m/s: the fastest that it is undone, so that a body which starts inside an obstacle is eased out.
pub const OVERLAP_SPEED: f32 = 0.5;
/// rad/s: the same for a limit.
pub const STOP_RETURN_SPIN: f32 = 2.0;
/// rad: a joint this near a limit is watched, even at rest.
pub const STOP_MARGIN: f32 = 0.1;
/// The share of the fastest body's speed that any other may gain in a substep.
pub const WHIP_SHARE: f32 = 0.5;
/// m: the lever by which that speed may become a joint's spin.
pub const WHIP_LEVER: f32 = 0.15;
/// Sweeps over the contacts between a character's own bodies in each pass, and the same with a loose body near. With two,
/// a crate creeps on the body that bears it.
pub const PAIR_SWEEPS: [usize; 2] = [2, 3];
/// The least share of a spring that acts on a substep's end. Under a half, a light body on a stiff one is unstable.
pub const LEAST_IMPLICIT_SHARE: f32 = 0.7;
/// m: a character rests when no point of it has moved this far for `REST_SECONDS`. It grows as friction sets
/// beyond 1, which quiets a jaw that chatters between two others.
pub const REST_DISTANCE: f32 = 0.003;
/// s, times the square root of the size.
pub const REST_SECONDS: f32 = 0.4;
/// m: the lever by which a joint's error is weighed against a contact's.
pub const STOP_LEVER: f32 = 0.1;
/// The firmest that a limit is against its body's own inertia. Beyond that an `f32` loses the body.
pub const FIRMEST_LIMIT: f32 = 500.0;
/// m/s, times the square root of the size: a limp character with no faster point is settling.
pub const SETTLING_SPEED: f32 = 0.5;
/// s, times the same: how long its friction takes to set.
pub const SETTLING_SECONDS: f32 = 0.7;
/// How many times its dry friction a settled joint has. With no more than a moving one, limbs creep for seconds.
pub const SETTLED_FRICTION: f32 = 6.0;
/// m: how far off its support the weight of a settled character may lie without rolling it.
pub const SETTLED_LEVER: f32 = 0.01;
/// What still creeps goes on setting ever faster, up to this many times as far.
pub const MOST_SETTLED: f32 = 4.0;
/// 1/s: how fast a settled character's rocking dies away. Its sliding is left alone.
pub const SETTLED_DAMPING: f32 = 4.0;
/// s, times the square root of the size: nothing sets this soon after it was last disturbed.
pub const UNSETTLED_SECONDS: f32 = 1.0;
/// s, likewise: what is still propped up after this is wedged, and may rest.
pub const BUCKLING_SECONDS: f32 = 3.0;
/// m: a centre of mass this far above what bears it is propped up. That of a sitting character is lower.
pub const PROPPED_HEIGHT: f32 = 0.36;
/// m/s, times the square root of the size: one that sinks faster is collapsing by itself.
pub const PROPPED_SPEED: f32 = 0.5;
/// m: how far from a propped joint's middle its load passes.
pub const BUCKLING_LEVER: f32 = 0.03;
/// A snake's joints are sized for all that lies behind them, as if its head were fixed. Let go, it has at most this
/// torque in any, as a share of its weight times its height: enough to rear, and not to throw itself.
pub const LONG_RUN_TORQUE: f32 = 0.1;
/// The same for the inertia of its bodies, as a share of its mass times its height squared.
pub const LONG_RUN_INERTIA: f32 = 0.004;
/// The share of its distance from its keys that an animated body below a simulated one makes up in a substep.
pub const ANCHOR_CLOSING: f32 = 0.5;
/// m/s: the fastest that it does.
pub const ANCHOR_SPEED: f32 = 3.0;
/// m/s²: the most that it can give the whole character's mass. Keys that are out of reach would take no end of force.
pub const ANCHOR_ACCELERATION: f32 = 300.0;
/// How firm a contact between two characters is, against the lighter one's mass: side by side, and one on the other.
/// It also resists their gaining speed together, which would show in a shove and does not in a heap.
pub const NEIGHBOUR_WEIGHT: [f32; 2] = [1.0, 11.0];
/// How many times faster than from an obstacle each of them undoes an overlap, likewise. Side by side, over 1.6 would
/// have the two together overshoot. The lower of two is mostly borne by something, so the upper does more. With more,
/// a heap takes longer to sleep.
pub const NEIGHBOUR_SEPARATION: [f32; 2] = [1.5, 2.3];
/// How many times its own mass another character's body gains for one that lies on it.
pub const BORNE_MASS: f32 = 100.0;
/// m/s: a loose body that strikes more slowly does not bounce.
pub const LOOSE_BOUNCE_SPEED: f32 = 1.0;
/// m/s, times the square root of the size: a neighbour that moves more slowly lets a character sleep. It is less than
/// one step's fall.
pub const CALM_SPEED: f32 = 0.1;
/// m: a sleeper wakes when a neighbour that it touches has crept this far.
pub const WAKING_DISTANCE: f32 = 0.012;
/// The most that a character presses a loose body on the level, in the world's own physics, against that body's weight.
pub const MOST_PASSED_ON: f32 = 4.0;
/// How many times its breaking force a grip can give. It must be able to pass that force to break.
pub const GRIP_RESERVE: f32 = 2.0;
/// rad/s: the fastest that a rigid grip turns its body back.
pub const GRIP_SPIN: f32 = 10.0;
/// How firm a grip between two characters is, against the lighter one's mass. It also adds that much inertia to each.
pub const SHARED_GRIP: f32 = 0.3;
