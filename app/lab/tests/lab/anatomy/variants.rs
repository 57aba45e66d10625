//! One biped as many pipelines would export it: with other names, helpers, parents, axes, units and rest poses.

use super::humans::{CONVENTIONS, a_pose, running};
use crate::sketch::{Convention, Joint, SIDES, Sketch};
use fastrand::Rng;
use glam::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;
use tonus_core::authoring::{Rigid, rest_from_bones};
use tonus_core::{Bone, Clip, Curve, Interpolation, Keys, Skeleton, Track};
use tonus_formats::Rig;
use tonus_lab::model::anatomy::{Anatomy, Corrections, Part, Role};

/// Words that Tonus does not know, with sides that it does.
const UNKNOWN: Convention = Convention {
    sides: ["L", "R"],
    trunk: ["lantio", "selka", "rinta", "kaula", "paa"],
    arm: ["solis_{}", "olka_{}", "kyynar_{}", "kasi_{}"],
    leg: ["reisi_{}", "saari_{}", "jalka_{}", "varvas_{}"],
};

struct Variant {
    sketch: Sketch,
    random: Rng,
    /// What was done to it, for a failure's message.
    steps: Vec<String>,
    has_skin: bool,
}

impl Variant {
    fn pick<T: Copy + std::fmt::Debug>(&mut self, options: &[T]) -> T {
        let picked = options[self.random.usize(..options.len())];
        self.steps.push(format!("{picked:?}"));
        picked
    }

    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let names = CONVENTIONS.get(random.usize(..=CONVENTIONS.len())).unwrap_or(&UNKNOWN);
        let (sketch, has_skin) = (Sketch::human(names), random.f32() < 0.8);
        Self { sketch, random, steps: vec![names.arm[1].into(), format!("skin: {has_skin}")], has_skin }
    }

    fn add_helpers(&mut self) {
        let (twists, targets) =
            (self.pick(&["no twists", "twists beside", "twists in line"]), self.pick(&["no IK", "IK"]));
        for ((side, _), word) in SIDES.into_iter().zip(["l", "r"]) {
            for part in [Part::UpperArm, Part::LowerArm, Part::UpperLeg, Part::LowerLeg] {
                let (sketch, role) = (&mut self.sketch, Role::Sided(side, part));
                let name = format!("{}_twist", sketch.joints[sketch.find(role)].name);
                if twists != "no twists" {
                    sketch.add_twist(&name, role, twists == "twists in line");
                }
            }
            for (part, name, shift) in [
                (Part::Foot, "ik_foot", 0.0),
                (Part::Hand, "ik_hand", 0.0),
                (Part::LowerLeg, "knee_pole", 0.4),
            ] {
                let at = self.sketch.joints[self.sketch.find(Role::Sided(side, part))].at + Vec3::Z * shift;
                if targets == "IK" {
                    self.sketch.add(&format!("{name}_{word}"), None, at);
                }
            }
        }
        if self.pick(&["no ends", "ends"]) == "ends" {
            for bone in 0..self.sketch.joints.len() {
                let Joint { name, flesh, role, .. } = self.sketch.joints[bone].clone();
                let is_last = role.is_some() && self.sketch.joints.iter().all(|it| it.parent != Some(bone));
                if let Some((end, _)) = flesh.filter(|_| is_last) {
                    self.sketch.add(&format!("{name}_end"), Some(bone), end);
                }
            }
        }
    }

    /// Puts these joints first. Their parents count from the first of them.
    fn prepend(&mut self, joints: Vec<Joint>) {
        self.sketch.joints.iter_mut().filter_map(|it| it.parent.as_mut()).for_each(|it| *it += joints.len());
        self.sketch.joints.splice(0..0, joints);
    }

    fn rehang(&mut self) {
        let layouts =
            ["as a body", "side by side", "limbs on controls", "each on a control", "ends on the root"];
        // With no skin, nothing but a name tells a control from its bone.
        let layout = self.pick(if self.has_skin { &layouts } else { &layouts[..2] });
        let control = |joint: &Joint| Joint {
            name: format!("ORG-{}", joint.name),
            role: None,
            flesh: None,
            ..joint.clone()
        };
        let count = self.sketch.joints.len();
        if layout.contains("control") {
            self.prepend(self.sketch.joints.iter().map(control).collect());
        }
        for (bone, joint) in self.sketch.joints.iter_mut().enumerate().filter(|(_, it)| it.flesh.is_some()) {
            let part = if let Some(Role::Sided(_, part)) = joint.role { Some(part) } else { None };
            joint.parent = match (layout, part) {
                ("side by side", _) | ("ends on the root", Some(Part::Foot | Part::Hand)) => None,
                ("each on a control", _) => Some(bone - count),
                ("limbs on controls", Some(Part::Shoulder | Part::UpperArm | Part::UpperLeg)) => {
                    joint.parent.map(|parent| parent - count)
                }
                _ => joint.parent,
            };
        }
        self.prepend(vec![Joint {
            name: "Root".into(),
            parent: None,
            at: Vec3::ZERO,
            role: None,
            flesh: None,
        }]);
        self.sketch.joints[1..].iter_mut().for_each(|joint| joint.parent = joint.parent.or(Some(0)));
    }

    fn rename(&mut self) {
        let style = self.pick(&["own names", "own names", "a namespace", "capitals", "numbers"]);
        for (index, joint) in self.sketch.joints.iter_mut().enumerate() {
            joint.name = match style {
                "a namespace" => format!("hero01:{}", joint.name),
                "capitals" => joint.name.to_uppercase(),
                "numbers" => format!("Bone.{index:03}"),
                _ => continue,
            };
        }
    }

    /// Another build, in other units and axes.
    fn reshape(&mut self) {
        let build = Vec3::from([0; 3].map(|_| 0.85 + 0.3 * self.random.f32()))
            * self.pick(&[1.0, 100.0, 39.37, 0.01]);
        let turn = Quat::from_rotation_x(FRAC_PI_2 * self.pick(&[0.0, 1.0, -1.0]))
            * Quat::from_rotation_y(FRAC_PI_2 * self.pick(&[0.0, 1.0, 2.0, 3.0]));
        for joint in &mut self.sketch.joints {
            joint.at = turn * (joint.at * build);
            joint.flesh = joint.flesh.map(|(end, radius)| (turn * (end * build), radius * build.z));
        }
    }

    fn rig(&mut self) -> Rig {
        match self.pick(&["T", "A", "running"]) {
            "A" => self.sketch = a_pose(self.sketch.clone()),
            "running" => self.sketch = running(self.sketch.clone()),
            _ => {}
        }
        self.add_helpers();
        self.rehang();
        self.rename();
        self.reshape();
        let rig = self.sketch.rig(self.has_skin);
        let is_capture = !self.has_skin && self.steps.iter().any(|step| step.contains("as a body"));
        if is_capture && self.pick(&["posed", "along one axis"]) != "posed" {
            along_one_axis(&rig)
        } else {
            rig
        }
    }
}

/// Each bone's first child lies along X, and at rest no bone is turned. Only the clip has the pose.
fn along_one_axis(rig: &Rig) -> Rig {
    let (old, world) = (&rig.skeleton, rest_from_bones(&rig.skeleton));
    let frame = |bone: usize| {
        let at = Vec3::from(world[bone].translation);
        let child = old.parents().iter().position(|&parent| parent == Some(bone));
        let way = child.and_then(|child| (Vec3::from(world[child].translation) - at).try_normalize());
        Rigid::new(at, Quat::from_rotation_arc(Vec3::X, way.unwrap_or(Vec3::X)))
    };
    let local = |bone: usize| old.parents()[bone].map_or(frame(bone), |it| frame(it).inverse() * frame(bone));
    let bone = |bone: usize| Bone {
        name: old.names()[bone].clone(),
        parent: old.parents()[bone],
        rest: Rigid::new(local(bone).position, Quat::IDENTITY).to_transform(),
    };
    let track = |bone: usize| {
        let turns = vec![local(bone).rotation.to_array(); 2];
        Track {
            bone,
            keys: Keys::Rotation(Curve::new(Interpolation::Linear, vec![0.0, 1.0], turns).unwrap()),
        }
    };
    let all = 0..old.bone_count();
    let clips = vec![Clip::new("take", 1.0, all.clone().map(track).collect())];
    Rig { clips, ..Rig::new(Skeleton::new(all.map(bone)).unwrap()) }
}

#[test]
fn of_500_variants_nearly_all_are_read_right_and_the_rest_are_in_doubt() {
    let (mut wrong, mut silent, mut needless) = (0, 0, 0);
    for seed in 0..500 {
        let mut variant = Variant::new(seed);
        let anatomy = Anatomy::of(&variant.rig(), &Corrections::new());
        let joints = variant.sketch.joints.iter().zip(&anatomy.roles);
        let errors = joints.filter(|(joint, role)| joint.role != **role);
        let errors = Vec::from_iter(
            errors.map(|(joint, role)| format!("{} is {:?}", joint.name, role.map(Role::name))),
        );
        let doubt = anatomy.doubts.first().map(|doubt| &doubt.reason);
        if !errors.is_empty() || doubt.is_some() {
            println!("{seed}: {}\n  {errors:?}\n  {doubt:?}", variant.steps.join(", "));
        }
        wrong += usize::from(!errors.is_empty());
        silent += usize::from(!errors.is_empty() && doubt.is_none());
        needless += usize::from(errors.is_empty() && doubt.is_some());
    }
    println!("{wrong} wrong, {silent} of them with no doubt; {needless} right but in doubt");
    assert!(wrong <= 10 && silent == 0 && needless <= 25);
}
