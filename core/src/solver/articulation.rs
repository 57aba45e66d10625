//! Reduced coordinates: the motion nearest to a given one that the joints allow exactly.
//!
//! This is Featherstone's articulated-body algorithm for ball joints. One pass up the tree and one down solve
//! what an iterative solver leaves unfinished when a light body carries a heavy one.

use crate::math::Velocity;
use glam::{DMat3, DVec3, Mat3, Vec3};

/// One body, about its own joint.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub parent: Option<usize>,
    pub mass: f32,
    /// About the centre of mass, in world axes.
    pub inertia: Mat3,
    /// From its joint to its centre of mass.
    pub to_center: Vec3,
    /// From the parent's joint to where the parent holds this one.
    pub from_parent: Vec3,
    /// How fast the joint must move against where the parent holds it.
    pub closing: Vec3,
    /// Of its centre of mass: given, and replaced by the result.
    pub velocity: Velocity,
}

/// A subtree's kinetic energy as a quadratic in its joint's velocity v and its body's spin ω:
/// ½ vᵀ`linear`v + vᵀ`mixed`ω + ½ ωᵀ`angular`ω − `momentum`·v − `spin`·ω.
///
/// Doubles, because an animated body enters as a million times its mass.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Subtree {
    linear: DMat3,
    mixed: DMat3,
    angular: DMat3,
    momentum: DVec3,
    spin: DVec3,
}

fn cross_matrix(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector.cross(DVec3::X), vector.cross(DVec3::Y), vector.cross(DVec3::Z))
}

impl Subtree {
    /// Adds a point of this effective mass and momentum, at `arm` from the joint.
    fn add_point(&mut self, mass: DMat3, momentum: DVec3, arm: DVec3) {
        let lever = cross_matrix(arm);
        self.linear += mass;
        self.mixed -= mass * lever;
        self.angular -= lever * mass * lever;
        self.momentum += momentum;
        self.spin += arm.cross(momentum);
    }

    /// Its effective mass and momentum at the joint, once it is free to turn.
    fn at_joint(&self) -> (DMat3, DVec3) {
        let turning = self.mixed * self.angular.inverse();
        (self.linear - turning * self.mixed.transpose(), self.momentum - turning * self.spin)
    }
}

/// Replaces the links' velocities. Parents come before children.
pub(crate) fn project(links: &mut [Link], subtrees: &mut Vec<Subtree>) {
    subtrees.clear();
    subtrees.extend(links.iter().map(|link| {
        let (mass, angular) = (f64::from(link.mass), link.inertia.as_dmat3());
        let spin = angular * link.velocity.angular.as_dvec3();
        let mut subtree =
            Subtree { linear: DMat3::ZERO, mixed: DMat3::ZERO, angular, momentum: DVec3::ZERO, spin };
        subtree.add_point(
            DMat3::IDENTITY * mass,
            link.velocity.linear.as_dvec3() * mass,
            link.to_center.as_dvec3(),
        );
        subtree
    }));
    for (index, link) in links.iter().enumerate().rev() {
        if let Some(parent) = link.parent {
            let (mass, momentum) = subtrees[index].at_joint();
            subtrees[parent].add_point(
                mass,
                momentum - mass * link.closing.as_dvec3(),
                link.from_parent.as_dvec3(),
            );
        }
    }
    for index in 0..links.len() {
        let (link, subtree) = (links[index], &subtrees[index]);
        let at_joint = match link.parent.map(|parent| &links[parent]) {
            Some(parent) => (parent.velocity.linear
                + parent.velocity.angular.cross(link.from_parent - parent.to_center)
                + link.closing)
                .as_dvec3(),
            None => {
                let (mass, momentum) = subtree.at_joint();
                mass.inverse() * momentum
            }
        };
        let angular =
            (subtree.angular.inverse() * (subtree.spin - subtree.mixed.transpose() * at_joint)).as_vec3();
        links[index].velocity =
            Velocity { linear: at_joint.as_vec3() + angular.cross(link.to_center), angular };
    }
}
