//! The buffers that a step is solved in, and how it fills them at its start.

use super::constants::*;
use super::contact_rows::{ContactRow, PairRow};
use super::joint_rows::{Pull, Stop};
use super::{Memory, Task};
use crate::buffers::Buffer;
use crate::collision::manifolds::{Manifolds, Placed};
use crate::collision::pairs::Capsules;
use crate::collision::probe::ContactPoint;
use crate::collision::reach::Reach;
use crate::math::{Rigid, Velocity, rotate};
use crate::solver::Touch;
use crate::solver::tree::{self, Hold, Node, Response, diagonal};
use glam::{Mat3A, Quat, Vec3, Vec3A};

/// A body at a substep's start.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Motion {
    /// Of its centre of mass.
    pub linear: Vec3A,
    pub angular: Vec3A,
    /// From its joint to that centre.
    pub center: Vec3A,
    /// About that centre.
    pub inertia: Mat3A,
}

impl Motion {
    pub fn new(velocity: Velocity) -> Self {
        Self { linear: velocity.linear.into(), angular: velocity.angular.into(), ..Self::default() }
    }
}

/// How firm a body's contacts and limits are, against the part of the character that they must bear.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Weights {
    /// Kilograms.
    pub contact: f32,
    /// kg·m².
    pub limit: f32,
    /// The body's principal moments.
    pub own: Vec3,
    pub rotor: f32,
}

/// A body's place in the tree.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Link {
    pub hold: Hold,
    /// The topmost body that it is still joined to.
    pub piece: usize,
}

/// A piece of a character without its passengers, about its centre of mass.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Whole {
    pub center: Vec3A,
    pub velocity: Vec3A,
    /// Angular.
    pub momentum: Vec3A,
    pub inertia: Mat3A,
}

/// A grip that holds a body to something firm, or to another character.
#[derive(Debug, Clone, Copy)]
pub(super) struct GripRow {
    /// Its place among the task's grips.
    pub grip: usize,
    pub body: usize,
    /// From the body's joint to the point.
    pub arm: Vec3A,
    /// On the point, and on the body's turn.
    pub pulls: [Pull; 2],
}

impl GripRow {
    fn rates(&self, nodes: &[Node]) -> [Vec3A; 2] {
        let Node { shift, turn, .. } = nodes[self.body];
        [shift + turn.cross(self.arm), turn]
    }

    /// Returns how far the point is from the speed that it could be held to.
    pub fn update(&mut self, nodes: &[Node], learns: bool) -> f32 {
        let rates = self.rates(nodes);
        self.pulls.iter_mut().zip(rates).for_each(|(pull, rate)| pull.update(rate, learns));
        self.pulls[0].shortfall(rates[0])
    }

    pub fn add_to(&self, nodes: &mut [Node]) {
        let (node, lever, mut firmness, mut push) =
            (&mut nodes[self.body], tree::skew(self.arm), Mat3A::ZERO, Vec3A::ZERO);
        self.pulls[0].add_to(&mut firmness, &mut push);
        node.linear += firmness;
        node.mixed -= firmness * lever;
        node.angular -= lever * firmness * lever;
        node.force += push;
        node.torque += self.arm.cross(push);
        self.pulls[1].add_to(&mut node.angular, &mut node.torque);
    }

    /// N·s and N·m·s in the last solution.
    pub fn impulses(&self, nodes: &[Node]) -> [Vec3A; 2] {
        let rates = self.rates(nodes);
        [0, 1].map(|it| self.pulls[it].impulse(rates[it]))
    }
}

/// Buffers for one step. Frames are from the task's origin, and the nodes' shifts and turns are velocities.
/// In `frames`, `motions` and the lists of nodes, the loose bodies that are near follow the character's own.
#[derive(Debug, Default)]
pub(crate) struct Work {
    pub(super) frames: Vec<Rigid>,
    /// Each body's rotation in its parent's frame.
    pub(super) joints: Vec<Quat>,
    pub(super) motions: Vec<Motion>,
    pub(super) weights: Vec<Weights>,
    pub(super) links: Vec<Link>,
    /// Per neighbour: where it is, and its node if it has one.
    pub(super) placed: Vec<Placed>,
    pub(super) neighbour_nodes: Vec<Option<usize>>,
    /// Unless it is let go: its targets at the substep's start.
    pub(super) keyed: Vec<Rigid>,
    /// Per body: where it may get to in this substep.
    pub(super) reaches: Vec<Reach>,
    /// m/s: the fastest that any point moves, and the same against the root body.
    pub(super) fastest: f32,
    pub(super) fastest_limb: f32,
    /// rad/s that a joint may gain in this substep.
    pub(super) spin_margin: f32,
    /// Per body: its muscle or friction, and its pin's two springs. Once it has settled, the last is against rolling.
    /// An animated body that the tree cannot fix has the last two to hold it on its keys.
    pub(super) pulls: Vec<[Pull; 3]>,
    pub(super) stops: Vec<Stop>,
    pub(super) grips: Vec<GripRow>,
    pub(super) points: Vec<ContactPoint>,
    pub(super) contacts: Vec<ContactRow>,
    pub(super) pairs: Vec<PairRow>,
    /// The bodies' masses and momenta, which each pass starts from.
    pub(super) free: Vec<Node>,
    /// Per body: the force that its joint passes on, in newtons.
    pub(super) loads: Vec<Vec3A>,
    pub(super) nodes: Vec<Node>,
    /// Their shifts and turns in the pass before.
    pub(super) earlier: Vec<[Vec3A; 2]>,
    /// Per piece that flies freely: its topmost body, and how it moves.
    pub(super) wholes: Vec<(usize, Whole)>,
    /// What the bodies pressed on in the step: one for each body and thing.
    pub touches: Vec<Touch>,
    pub(super) response: Response,
    pub(super) manifolds: Manifolds,
    pub(super) capsules: Capsules,
}

impl Work {
    /// Also makes room, so that an ordinary step allocates nothing.
    pub fn resize(&mut self, count: usize) {
        self.frames.resize(count, Rigid::IDENTITY);
        self.joints.resize(count, Quat::IDENTITY);
        self.motions.resize(count, Motion::default());
        self.weights.resize(count, Weights::default());
        self.links.resize(count, Link::default());
        self.reaches.resize(count, Reach::default());
        self.pulls.resize(count, Default::default());
        self.free.resize(count, Node::default());
        self.nodes.resize(count, Node::default());
        self.earlier.make_room(count);
        self.response.clear(count);
        self.capsules.reserve(count);
        self.manifolds.reserve();
        self.loads.make_room(count);
        self.keyed.make_room(count);
        self.wholes.make_room(count);
        self.stops.make_room(2 * count);
        self.points.make_room(6 * count);
        self.contacts.make_room(6 * count);
        self.pairs.make_room(2 * count);
        self.touches.make_room(2 * count);
    }

    pub(super) fn begin(&mut self, task: &Task, memory: &mut Memory) {
        let (binding, inertias, starts) = (task.drives.binding, task.drives.inertias, task.starts);
        self.resize(starts.len());
        let most_inertia = task.long_run_share(LONG_RUN_INERTIA) * binding.tuning.0.ragdoll.height;
        let heaviest_joint = (1..starts.len()).map(|body| inertias[body].subtree).fold(0.0, f32::max);
        for (index, (body, (frame, velocity))) in binding.bodies.iter().zip(starts).enumerate() {
            let (parent, subtree) = (body.parent.unwrap_or(0), inertias[index].subtree);
            let above = body.parent.filter(|_| !(task.is_cut)(index)).map(|parent| self.links[parent]);
            let hold =
                Hold::of(binding, index, task.drives.values[index].is_animated(), above.map(|it| it.hold));
            self.links[index] = Link { hold, piece: above.map_or(index, |it| it.piece) };
            self.joints[index] = match above {
                Some(_) => starts[parent].0.rotation.conjugate() * frame.rotation,
                None => frame.rotation,
            };
            self.frames[index].position = frame.position - task.environment.origin + memory.remainder;
            self.motions[index] = Motion::new(*velocity);
            let own = |inertia: f32| Weights {
                contact: CONTACT_WEIGHT * body.subtree_mass,
                limit: LIMIT_WEIGHT * inertia,
                ..Weights::default()
            };
            let mut weights = match index {
                0 => own(heaviest_joint),
                _ if matches!(hold, Hold::Carried | Hold::Free) => own(subtree),
                _ => self.weights[parent],
            };
            // A muscle is tuned for the inertia that the joint has, which has a higher floor for that.
            let is_limp = task.drives.values[index].is_limp() && hold != Hold::Free;
            weights.rotor = if is_limp { (ROTOR_SHARE * weights.limit).min(subtree) } else { 0.0 };
            weights.own = inertias[index].own.min(body.inertia.0.max(Vec3::splat(most_inertia)));
            self.weights[index] = weights;
        }
        self.place(task, 0.0);
        self.begin_neighbours(task, memory);
    }

    /// Hangs each body from its parent, when the share `done` of the step has passed.
    pub(super) fn place(&mut self, task: &Task, done: f32) {
        let drives = &task.drives;
        for (index, body) in drives.binding.bodies.iter().enumerate() {
            let joint = Rigid::new(drives.targets.end_joints[index].position, self.joints[index]);
            self.frames[index] = match self.links[index].hold {
                Hold::Free => Rigid { rotation: joint.rotation, ..self.frames[index] },
                Hold::Joined | Hold::Carried => self.frames[body.parent.unwrap_or(0)] * joint,
                Hold::Fixed => task.target(index, done),
            };
            let (rotation, own, motion) =
                (self.frames[index].rotation, self.weights[index].own, &mut self.motions[index]);
            (motion.center, motion.inertia) = (rotate(rotation, body.center.into()), diagonal(own.x));
            tree::add_uneven(&mut motion.inertia, own, || rotation * body.inertia.1);
        }
    }
}
