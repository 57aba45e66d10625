//! The runtime's tolerances, with their units and reasons. Balance, layers and the general solver have their own.
//!
//! Lengths and speeds are for a character 1.8 m tall, and are multiplied by its size.

/// m/s². Strength is stated against Earth's gravity, so that a tuning means the same in a weightless level.
pub const STANDARD_GRAVITY: f32 = 9.81;

/// The least inertia of a driven body, as a share of its subtree's about its joint. The solver sees one body
/// at a time, and without this a light link between heavy ones tracks five times worse.
pub const DRIVEN_INERTIA_FLOOR: f32 = 0.3;
/// The same for a limp body. The driven floor doubles the time of a collapse; none leaves joints stuck past
/// their limits.
pub const LIMP_INERTIA_FLOOR: f32 = 0.05;
/// The least inertia of any body, over the character's mass times its height squared: 0.02 kg·m² for a human.
/// With less, hands and feet buzz on contact.
pub const LEAST_INERTIA: f32 = 0.02 / (70.0 * 1.8 * 1.8);

/// m/s², beyond gravity: the most that a pin can give the mass that it holds. Uncapped, a pin drags a body
/// through a wall.
pub const PIN_ACCELERATION: f32 = 60.0;
/// m: the lever that turns a pin's force cap into its torque cap.
pub const PIN_LEVER: f32 = 0.25;

/// 1/s: viscous resistance of a joint at `joint_friction` 1, times its subtree's inertia.
pub const JOINT_VISCOSITY: f32 = 3.0;
/// Dry friction of a limp joint at `joint_friction` 1, as a share of the torque that holds the limb horizontal.
/// Viscosity alone lets a corpse creep for seconds.
pub const JOINT_DRY_FRICTION: f32 = 0.06;
/// 1/s: how fast dry friction stops a joint that it can hold. Far above the step rate, so in effect at once.
pub const JOINT_GRIP: f32 = 300.0;
/// s: how long the bones between bodies take to stop, or resume, following the clip when a body goes limp.
pub const SLACK_SECONDS: f32 = 0.2;

/// rad: the room left between a keyed pose and a limit that was widened to hold it.
pub const LIMIT_MARGIN: f32 = 3.0_f32.to_radians();
/// rad: a driven joint with less room than this has its limit switched on. Under the margin, so that a joint
/// which is on its keys never does.
pub const LIMIT_NEAR: f32 = 2.0_f32.to_radians();
/// rad/s: how fast a widened limit closes again. Faster, and it flicks a limp limb.
pub const LIMIT_CLOSING_SPEED: f32 = 60.0_f32.to_radians();
/// rad: past this swing, twist is ill-defined and its limit would throw the limb.
pub const TWIST_FREE_SWING: f32 = 110.0_f32.to_radians();
/// rad: a keyed twist this large may be on its way round, and frees the twist altogether.
pub const TWIST_FREE_ANGLE: f32 = 140.0_f32.to_radians();
/// rad: a cone narrower than this is a hinge, and pushing out bends it only about its axis.
pub const HINGE_SWING: f32 = 15.0_f32.to_radians();

/// m: how near an obstacle must be to count as a plane for a body.
pub const OBSTACLE_MARGIN: f32 = 0.06;
/// Planes kept per body: a floor, the two walls of a corner, and one to spare.
pub const PLANES_PER_BODY: usize = 4;
/// The cosine of the steepest slope that counts as ground.
pub const GROUND_COSINE: f32 = 0.7;
/// m: how far rapier looks ahead of a body for contacts. With less, a sprint passes through thin walls.
pub const CONTACT_LOOKAHEAD: f32 = 0.5;
/// m: a driven body that would end the step this deep in an obstacle has rapier look ahead.
pub const CROSSING_DEPTH: f32 = 0.01;
/// m: how deep a drawn shape may lie in an obstacle. Resting contacts stay within it, so they are left alone.
pub const DRAWN_SLOP: f32 = 0.004;
/// rad: a joint this near its keys follows their way between steps; at twice this, not at all.
pub const FOLLOWING_ANGLE: f32 = 10.0_f32.to_radians();
/// While its influence falls below this, a body fades out of pushing, so that fading influence to 0 does not pop.
pub const FULL_PUSH_INFLUENCE: f32 = 0.05;
/// m: deeper than this, the ground lifts the whole character, where bending would contort it.
pub const GROUND_BEND_DEPTH: f32 = 0.05;
/// Joints in a row from the root. A limb has fewer; what has more is a snake, or a dragon's tail.
pub const LONG_RUN: usize = 10;
/// m per radian: how readily the root rises from the ground, against a free joint's turn.
pub const ROOT_LIFT_LEVER: f32 = 0.3;
/// m per radian: how readily the root backs from a wall. Small, so that limbs give first and feet stay put.
pub const ROOT_RETREAT_LEVER: f32 = 0.02;
/// A joint that carries at most this share of the mass, as an elbow does, is wholly free to give way.
pub const FREE_JOINT_MASS_SHARE: f32 = 0.02;
/// s: the time constant with which a bend that an obstacle forced lets go.
pub const PUSH_RELEASE_SECONDS: f32 = 0.04;
/// rad/s: the fastest that a bend lets go. Faster, and the solver's answer differs from step to step.
pub const PUSH_RELEASE_SPIN: f32 = 2.0;
/// m/s: the same for the root's shift.
pub const PUSH_RELEASE_SPEED: f32 = 0.6;
/// m/s and rad/s: a pose whose joints all move less is still.
pub const STILL_SPEED: f32 = 0.1;
/// s: how soon a limb that a still pose presses on an obstacle stops looking for a better place.
pub const PUSH_SETTLE_SECONDS: f32 = 0.2;
/// Passes of the pushing solver before the root takes what is left.
pub const PUSH_PASSES: usize = 12;
/// rad: the most that one contact turns one joint in one pass, within which its lever stays true.
pub const PUSH_MAX_TURN: f32 = 0.25;
/// m: a depth that pushing does not bother with.
pub const PUSH_TOLERANCE: f32 = 0.0003;
/// m: the room that a limb bent by a wall keeps from the rest of the body, so that the bodies that follow it do
/// not touch.
pub const SEPARATION_ROOM: f32 = 0.006;
/// m: a gap that has less than this to spare is watched while others are opened.
pub const SEPARATION_NEAR: f32 = 0.02;
/// Solves of one step for all such gaps together.
pub const SEPARATION_ROUNDS: usize = 4;
/// How readily any joint gives way, from 0 to 1, in as many further solves of the drawn pose: about as a waist does.
pub const WEDGED_MOBILITY: f32 = 0.03;
/// rad: the most that one of them turns a joint. With more, a limb snaps round the body; with less, it lags inside.
pub const SEPARATION_MAX_TURN: f32 = 0.05;
/// The share of its depth that a gap may be left with, which keeps two that oppose each other solvable.
pub const SEPARATION_GIVE: f32 = 0.002;
/// m/s²: how much faster than its keys a drawn body beside a wall may gain speed. At 60 Hz that is 3.3 cm in a step.
pub const PACING_ACCELERATION: f32 = 120.0;
/// The share by which it may exceed that, so that holding it back and keeping it out of the wall soon agree.
pub const PACING_GIVE: f32 = 0.1;
/// The share of a step's change that a pose keeps each time that all of it is slowed.
pub const PACING_KEPT: f32 = 0.75;

/// m: when a wall keeps the hips this far from their keys, the character gives up and goes limp.
pub const GIVE_UP_DISTANCE: f32 = 0.25;
/// s: how fast the simulation takes over the drawn pose on giving up.
pub const GIVE_UP_FADE_SECONDS: f32 = 0.1;
/// m/s: a root that moves faster has been teleported, whether or not the game said so.
pub const TELEPORT_SPEED: f32 = 120.0;
/// How far a skeleton's size may differ from the tuned one before it is taken for a mistake in units.
pub const SIZE_MISMATCH: f32 = 2.0;
/// m: a bone further from the origin, or a wind as fast, is taken for a NaN: `f32` resolves no body out there.
pub const FURTHEST_KEY: f32 = 1e6;
/// m: a joint that the clip slides by less is left where it is, which spares rapier a move.
pub const LEAST_SLIDE: f32 = 3e-6;
/// m: keyed shapes this near each other count as overlapping, so that they part before the solver meets them.
pub const KEYED_OVERLAP_MARGIN: f32 = 0.003;
/// rad/s: the fastest that a body starts a step spinning, unless its target does. More is a solver fault.
pub const MAX_SPIN: f32 = 60.0;
/// rad/s: the most by which `max_drift` changes a joint's speed in a step, so that contacts can overrule it.
pub const DRIFT_CORRECTION_SPEED: f32 = 20.0;

/// m/s: `max_drift` may give the character's mass at most the energy of this speed in a step, against its keys' motion.
/// Each joint turns its whole subtree, so along a snake the corrections would otherwise whip each other up.
pub const DRIFT_ENERGY_SPEED: f32 = 1.0;
/// The share of `max_drift` that a limit on each of a joint's three axes allows, so that together they about make it up.
pub const DRIFT_AXIS_SHARE: f32 = 0.75;
/// Hz: a softer muscle counts as this one in foreseeing lag, so that softening a joint still shows.
pub const LAG_LEAST_MUSCLE: f32 = 3.5;
/// Hz: what hangs from a softer joint has no say in `max_lag`.
pub const SLACK_MUSCLE: f32 = 1.0;
/// s: how far ahead `max_lag` looks at most, for a body that nothing would stop.
pub const LONGEST_COASTING: f32 = 0.5;

/// Hz: pins that hold the whole character's mass at least this firmly get it all of its help. Less only drags it along.
pub const FIRM_PINNING: f32 = 0.25;
/// m: help fades out as the centre of mass rises from the first of these above its targets to the second.
pub const HELP_RISE: [f32; 2] = [0.2, 0.35];
/// rad: the same for the root body's turn. Help is given along the keys' axes, which a toppled character has left.
pub const HELP_TURN: [f32; 2] = [70.0_f32.to_radians(), 110.0_f32.to_radians()];
/// m: how far above its targets a pinned character's own drives may take its centre of mass.
pub const PINNED_HEADROOM: f32 = 0.35;
/// m: how high the muscles of a character that nothing holds may make it hop.
pub const LOOSE_HEADROOM: f32 = 0.15;
/// m: a character's muscles fade out as it stands from the first of these taller than its targets to the second.
pub const REARING: [f32; 2] = [0.35, 0.55];

/// s: how fast a sensed speed, acceleration or turn rate follows a rise. It smooths a root that moves in jerks.
pub const SENSE_RISE_SECONDS: f32 = 0.04;
/// s: how fast a sensed acceleration or turn rate dies away: about as long as follow-through lasts.
pub const SENSE_FALL_SECONDS: f32 = 0.3;

/// Reactions in progress at once; a further one replaces the oldest.
pub const MAX_REACTIONS: usize = 8;
/// s: how fast a reaction raises influence. At once would uncover the simulation's lag as a pop.
pub const REACTION_ONSET_SECONDS: f32 = 0.06;
/// A neighbour up to this many times as heavy as the struck body gets its whole share of the speed.
pub const REACTION_MASS_RATIO: f32 = 2.0;
/// The largest `scale` of a reaction. Beyond it a body leaves its joints.
pub const MAX_REACTION_SCALE: f32 = 10.0;

/// s: how fast the drives come back when a character gets up. The targets start where it lies, so it can be short.
pub const GET_UP_GRIP_SECONDS: f32 = 0.15;
/// s: the shortest way from lying to a clip.
pub const GET_UP_LEAST_SECONDS: f32 = 0.05;

/// m: the most that a loose body is drawn from where it is simulated, to show it outside an obstacle.
/// One that is twice as deep is drawn where it is.
pub const MOST_DRAWN_OUT: f32 = 0.02;
/// m/s: the fastest that a character which is down is bent out of obstacles. Between two steps of a stair, a few
/// millimetres of skin or sword can ask for a bend that moves a hand 20 cm.
pub const DOWN_PUSH_SPEED: f32 = 1.2;
/// s: how long a landing is remembered. A body that crumples more slowly than this has nothing to give back.
pub const BOUNCE_MEMORY_SECONDS: f32 = 0.15;
/// m/s: a slower landing is no bounce. It scales with the square root of the size, as falls do.
pub const BOUNCE_LEAST_SPEED: f32 = 1.0;
/// A character has landed when obstacles have taken this share of its speed. A graze of the hand takes less.
pub const BOUNCE_LANDED_SHARE: f32 = 0.15;
/// The share of its speed that comes back at restitution 1. The rest has gone into the limbs, and giving it
/// back too would gain energy.
pub const BOUNCE_KEPT: f32 = 0.85;
/// Below this restitution the bounce fades out, so that 0.01 looks like 0.
pub const BOUNCE_FULL_RESTITUTION: f32 = 0.25;

/// m: a gap in a joint that projection does not bother with, so that a resting character can fall asleep.
pub const CLOSED_GAP: f32 = 0.0002;
/// Newton steps that close the gaps in reduced coordinates.
pub const REDUCED_PASSES: usize = 4;
/// How many times the whole character's mass an animated body below a simulated one counts in reduced coordinates.
pub const ANIMATED_MASS_FACTOR: f32 = 100.0;

/// Hz: below this muscle, a limb swings too freely for one solve a step, and the general solver takes the step.
pub const FOLLOWING_LEAST_MUSCLE: f32 = 0.3;
/// Solves of one step, each with the stops that the last ran into, before it goes to the general solver.
pub const FOLLOWING_PASSES: usize = 4;
/// The share of a spring that acts on the step's end, and as much on the last one's start. Under a quarter, a
/// light body on a stiff spring is unstable.
pub const SPRING_SMOOTHING: f32 = 0.3;
/// The most of a damper that acts on the last step's motion, as a share of the inertia that it was sized for.
/// With more, a light body rings from step to step.
pub const SPRING_LOOK_BACK: f32 = 0.3;
/// How much firmer a limit or the ground is than the mass that it stops: it gives way by about the inverse.
pub const STOP_FIRMNESS: f32 = 200.0;
/// m: a keyed foot this deep in the ground is stopped. Less would solve most steps twice for nothing visible.
pub const GROUND_STOP_DEPTH: f32 = 0.002;
/// rad: the same for a joint past its limit.
pub const LIMIT_STOP_ANGLE: f32 = 0.5_f32.to_radians();
/// m: a body that would end a step this deep in a wall needs a push from it, which is the general solver's to give. One whose
/// target was bent out of the wall only grazes it.
pub const WALL_PRESS_DEPTH: f32 = 0.002;
/// m: a body this near an obstacle is reported as touching it.
pub const TOUCHING_GAP: f32 = 0.001;
/// m: anything that moves, and comes this near a body within a step, is its neighbour.
pub const NEIGHBOUR_MARGIN: f32 = 0.05;
/// s: how long the simulation takes to fade out of the drawn pose, or in, when the level of detail changes.
pub const DETAIL_FADE_SECONDS: f32 = 0.2;
/// Contacts that a new character has room for: feet and toes, or paws. It makes room for more
/// when it first presses on something, which most of a crowd never need.
pub const STANDING_CONTACTS: usize = 8;
/// A piece of an obstacle that lies in or behind a nearer face may still bear a body if their normals' cosine is over this.
pub const SEAM_COSINE: f32 = 0.87;
/// m: the room that a character's boxes and hulls keep from each other. An overlap is far harder to measure than a gap.
pub const HULL_SKIN: f32 = 0.003;
/// The fewest substeps that a scene counts on, as rapier's default world does.
pub const SCENE_SUBSTEPS: u32 = 4;
