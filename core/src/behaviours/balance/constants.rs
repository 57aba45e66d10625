//! The controllers' tolerances. Lengths are in leg lengths, and seconds are a human's.

/// Legs: a sole this near the ground is on it. Less, and a rolling foot cuts the lift in and out.
pub const GROUND_GAP: f32 = 0.025;
/// Hips below this share of their standing height have fallen.
pub const FALLEN_HEIGHT: f32 = 0.55;
/// Radians from the wanted lean at which the trunk has fallen.
pub const FALLEN_TILT: f32 = 1.1;
/// Below this control the legs give way, even on a biped so squat that it could stay propped on them.
pub const LEAST_CONTROL: f32 = 0.2;
/// The control that it takes to get up. Less, and the character would drop again at once.
pub const RISING_CONTROL: f32 = 0.6;
/// Damage is capped here, so that a beating does not keep a character down for minutes.
pub const MOST_DAMAGE: f32 = 2.0;
/// Hz: the muscle of a fallen character, which is enough to look alive.
pub const FALLEN_MUSCLE: f32 = 0.7;
/// s over which the pose is blended in from where the joints were.
pub const POSE_BLEND_SECONDS: f32 = 0.4;

/// Weights: the most lift apart from the integral's, enough to stop a fall from knee height.
pub const MOST_LIFT: f32 = 1.8;
/// rad/s²: the most that the upright torque gives. A hard blow to the chest exceeds it, and tips the trunk.
pub const MOST_RIGHTING: f32 = 70.0;
/// Legs: how far below and above the hips the standing legs may reach. More makes them stamp.
pub const LEG_PUSH: [f32; 2] = [-0.02, 0.04];
/// The share of the pelvis's tilt that the legs make up for. At 1 nothing damps it; at 0 it drags the feet.
pub const TILT_FOLLOWED: f32 = 0.8;
/// The hips come down to this share of their height at most, to keep a far foot on the ground.
pub const DEEPEST_LUNGE: f32 = 0.85;
/// Radians that each foot and knee points outward, before a wide stance adds to it.
pub const TOE_OUT: f32 = 0.08;
/// Soles grip so that they do not skate; all else slips so that it does not snag.
pub const SOLE_FRICTION: f32 = 2.0;
pub const BODY_FRICTION: f32 = 0.4;

/// Legs: the furthest that a foot lands from under the body.
pub const LONGEST_STEP: f32 = 0.5;
/// Legs: how far a foot that has lost the ground may stray from its place before the place follows it.
pub const PLANT_SLACK: f32 = 0.03;
/// Radians that a planted foot may point away from the heading before it steps.
pub const STEP_AFTER_TURN: f32 = 0.35;
/// Radians that the heading may lead a planted foot by: about what a hip twists.
pub const MOST_TWIST: f32 = 0.7;
/// rad/s at which the heading turns.
pub const TURN_SPEED: f32 = 2.5;
/// Legs: a goal this near is reached.
pub const ARRIVED: f32 = 0.1;
/// s in which the rest of the way to a near goal is covered, so that the walk slows into it.
pub const ARRIVAL_SECONDS: f32 = 0.5;
/// The share of the walking speed that is left sideways, where the feet cannot pass each other.
pub const SIDESTEP_SPEED: f32 = 0.45;
/// s: a foot lands this much of any unwanted speed further on, so that it brakes the body.
pub const CATCH_SECONDS: f32 = 0.1;
/// How many times quicker the steps of a stumble are.
pub const STUMBLE_HASTE: f32 = 1.6;

/// The share of a rise that is spent gathering into a squat.
pub const GATHERING_SHARE: f32 = 0.5;
/// How much later than the hips the feet of a character that lies face down are gathered.
pub const PRONE_DELAY: f32 = 2.0;
/// The share of its muscle with which it gathers itself. With all of it, a knee on the ground flings the body up.
pub const GATHERING_MUSCLE: f32 = 0.35;
/// The squat's hip height in legs, and its lean in radians.
pub const SQUAT_HEIGHT: f32 = 0.5;
pub const SQUAT_LEAN: f32 = 0.7;
/// How far up from the squat, from 0 to 1, the legs are straight enough to step.
pub const STEPS_WHEN_RISEN: f32 = 0.5;
/// Weights that are carried while getting up, when the legs are not yet under the body.
pub const RISING_CARRY: f32 = 0.8;

/// s that a strike lasts.
pub const STRIKE_SECONDS: f32 = 0.28;
/// s in which a limb takes up a reach, or gives it up. A strike takes half as long.
pub const REACH_SECONDS: f32 = 0.3;
/// Hz: the muscle of an arm at work.
pub const WORKING_MUSCLE: f32 = 8.0;
/// The share of the way to its place that a reaching hand is sent in 1/60 s.
pub const REACH_SHARE: f32 = 0.6;
/// The cosine of the angle at the wrist, between the shoulder and the weapon's tip, that looks at ease.
pub const GRIP_COSINE: f32 = -0.55;
/// The least and the greatest share of the arm's length at which a weapon is held from the shoulder.
pub const GRIP_RANGE: [f32; 2] = [0.55, 0.97];
/// How many times as fast its bracing acts while it gets up. With no more, it topples off its toes into a lunge.
pub const RISING_BRACE: f32 = 2.0;
