//! Synthetic rigs, drawn as joints in world space with the role that each should be given.

use glam::{Affine3A, Quat, Vec3, vec3};
use tonus_core::authoring::{Rigid, rest_from_bones};
use tonus_core::{Bone, Skeleton};
use tonus_formats::{MAX_INFLUENCES, Mesh, Rig, SkinJoint};
use tonus_lab::model::anatomy::{Part, Role, Side};

#[derive(Clone)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub at: Vec3,
    pub role: Option<Role>,
    /// The far end and the radius of its tube of skin.
    pub flesh: Option<(Vec3, f32)>,
}

#[derive(Clone, Default)]
pub struct Sketch {
    pub joints: Vec<Joint>,
}

/// One rigging tool's names. `{}` stands for the side.
pub struct Convention {
    pub sides: [&'static str; 2],
    /// Hips, spine, chest, neck and head.
    pub trunk: [&'static str; 5],
    /// Collar, upper arm, lower arm and hand.
    pub arm: [&'static str; 4],
    /// Upper leg, lower leg, foot and toes.
    pub leg: [&'static str; 4],
}

pub const MIXAMO: Convention = Convention {
    sides: ["Left", "Right"],
    trunk: ["mixamorig:Hips", "mixamorig:Spine", "mixamorig:Spine1", "mixamorig:Neck", "mixamorig:Head"],
    arm: ["mixamorig:{}Shoulder", "mixamorig:{}Arm", "mixamorig:{}ForeArm", "mixamorig:{}Hand"],
    leg: ["mixamorig:{}UpLeg", "mixamorig:{}Leg", "mixamorig:{}Foot", "mixamorig:{}ToeBase"],
};

/// Each side, and what mirrors a point onto it.
pub const SIDES: [(Side, Vec3); 2] = [(Side::Left, Vec3::ONE), (Side::Right, vec3(-1.0, 1.0, 1.0))];

impl Sketch {
    pub fn add(&mut self, name: &str, parent: Option<usize>, at: Vec3) -> usize {
        self.joints.push(Joint { name: name.to_owned(), parent, at, role: None, flesh: None });
        self.joints.len() - 1
    }

    /// A run of skinned bones through `points`, the last of which only ends it. Returns the bones.
    pub fn run(
        &mut self,
        mut parent: Option<usize>,
        bones: &[(String, Option<Role>, f32)],
        points: &[Vec3],
    ) -> Vec<usize> {
        let bone = |((name, role, radius), ends): (&(String, Option<Role>, f32), &[Vec3])| {
            let index = self.add(name, parent, ends[0]);
            self.joints[index].role = *role;
            self.joints[index].flesh = Some((ends[1], *radius));
            parent = Some(index);
            index
        };
        bones.iter().zip(points.windows(2)).map(bone).collect()
    }

    /// A 1.8 m human in a T-pose.
    pub fn human(names: &Convention) -> Self {
        let mut sketch = Self::default();
        let roles = [Role::Hips, Role::Spine, Role::Chest, Role::Neck, Role::Head];
        let radii = [0.13, 0.12, 0.14, 0.05, 0.095];
        let bones: Vec<_> = (0..5).map(|i| (names.trunk[i].to_owned(), Some(roles[i]), radii[i])).collect();
        let trunk = sketch.run(None, &bones, &[0.97, 1.08, 1.26, 1.5, 1.6, 1.8].map(|y| Vec3::Y * y));
        for ((side, mirror), word) in SIDES.into_iter().zip(names.sides) {
            let mut limb =
                |parent, names: [&str; 4], parts: [Part; 4], radii: [f32; 4], points: [[f32; 3]; 5]| {
                    let bone = |i: usize| {
                        (names[i].replace("{}", word), Some(Role::Sided(side, parts[i])), radii[i])
                    };
                    sketch.run(
                        Some(parent),
                        &[0, 1, 2, 3].map(bone),
                        &points.map(|point| Vec3::from(point) * mirror),
                    );
                };
            let arm = [0.05, 0.19, 0.48, 0.74, 0.9].map(|x| [x, 1.45, 0.0]);
            let parts = [Part::Shoulder, Part::UpperArm, Part::LowerArm, Part::Hand];
            limb(trunk[2], names.arm, parts, [0.05, 0.048, 0.04, 0.03], arm);
            let leg = [
                [0.1, 0.93, 0.0],
                [0.1, 0.5, 0.01],
                [0.1, 0.08, -0.02],
                [0.1, 0.03, 0.11],
                [0.1, 0.03, 0.18],
            ];
            let parts = [Part::UpperLeg, Part::LowerLeg, Part::Foot, Part::Toes];
            limb(trunk[0], names.leg, parts, [0.075, 0.055, 0.03, 0.03], leg);
        }
        sketch
    }

    pub fn find(&self, role: Role) -> usize {
        self.joints.iter().position(|joint| joint.role == Some(role)).unwrap()
    }

    fn is_below(&self, bone: usize, top: usize) -> bool {
        std::iter::successors(Some(bone), |&bone| self.joints[bone].parent).any(|above| above == top)
    }

    /// Turns a joint and all below it.
    pub fn bend(&mut self, role: Role, axis: Vec3, degrees: f32) {
        let top = self.find(role);
        let (pivot, turn) = (self.joints[top].at, Quat::from_axis_angle(axis, degrees.to_radians()));
        for bone in 0..self.joints.len() {
            if self.is_below(bone, top) {
                let joint = &mut self.joints[bone];
                joint.at = pivot + turn * (joint.at - pivot);
                joint.flesh = joint.flesh.map(|(end, radius)| (pivot + turn * (end - pivot), radius));
            }
        }
    }

    /// Adds a skinned bone halfway along another: a leaf, or in line, so that it takes over the children.
    pub fn add_twist(&mut self, name: &str, role: Role, in_line: bool) {
        let bone = self.find(role);
        let (end, radius) = self.joints[bone].flesh.unwrap();
        let at = self.joints[bone].at.midpoint(end);
        self.joints[bone].flesh = Some((at, radius));
        for parent in self.joints.iter_mut().filter_map(|joint| joint.parent.as_mut()) {
            *parent += usize::from(*parent > bone || in_line && *parent == bone);
        }
        let twist =
            Joint { name: name.to_owned(), parent: Some(bone), at, role: None, flesh: Some((end, radius)) };
        self.joints.insert(bone + 1, twist);
    }

    pub fn unnamed(mut self) -> Self {
        self.joints.iter_mut().enumerate().for_each(|(index, joint)| joint.name = format!("joint{index}"));
        self
    }

    /// The rig, with every bone's axes turned at random.
    pub fn rig(&self, skinned: bool) -> Rig {
        let mut random = fastrand::Rng::with_seed(7);
        let mut frame =
            |at| Rigid::new(at, Quat::from_scaled_axis(Vec3::from([0; 3].map(|_| 4.0 * random.f32() - 2.0))));
        let frames: Vec<Rigid> = self.joints.iter().map(|joint| frame(joint.at)).collect();
        let bone = |(joint, frame): (&Joint, &Rigid)| Bone {
            name: joint.name.clone(),
            parent: joint.parent,
            rest: joint.parent.map_or(*frame, |parent| frames[parent].inverse() * *frame).to_transform(),
        };
        let mut rig = Rig::new(Skeleton::new(self.joints.iter().zip(&frames).map(bone)).unwrap());
        rig.meshes.extend(skinned.then(|| self.tubes(&rest_from_bones(&rig.skeleton))));
        rig
    }

    fn tubes(&self, rest: &[Affine3A]) -> Mesh {
        const AROUND: u32 = 8;
        let skin =
            rest.iter().enumerate().map(|(bone, rest)| SkinJoint { bone, bone_from_mesh: rest.inverse() });
        let mut mesh = Mesh { skin: skin.collect(), ..Mesh::default() };
        for (bone, joint) in self.joints.iter().enumerate() {
            let Some((end, radius)) = joint.flesh else { continue };
            let along = (end - joint.at).normalize();
            let across = along.cross(Vec3::Y).try_normalize().unwrap_or(Vec3::X);
            let first = mesh.positions.len() as u32;
            for step in 0..AROUND {
                let out = Quat::from_axis_angle(along, step as f32 * std::f32::consts::TAU / AROUND as f32)
                    * across;
                for middle in [joint.at, end] {
                    mesh.positions.push((middle + out * radius).into());
                    mesh.normals.push(out.into());
                    mesh.joints.push([bone as u16; MAX_INFLUENCES]);
                    mesh.weights.push(std::array::from_fn(|index| f32::from(index == 0)));
                }
                mesh.indices
                    .extend([0, 2, 1, 1, 2, 3].map(|corner| first + (2 * step + corner) % (2 * AROUND)));
            }
        }
        mesh
    }
}

/// The same rig with other bone names.
pub fn renamed(rig: &Rig, name: impl Fn(usize, &str) -> String) -> Rig {
    let old = &rig.skeleton;
    let bone = |i: usize| Bone {
        name: name(i, &old.names()[i]),
        parent: old.parents()[i],
        rest: old.rest_pose()[i],
    };
    let skeleton = Skeleton::new((0..old.bone_count()).map(bone)).unwrap().with_placement(old.placement());
    Rig { skeleton, ..rig.clone() }
}

/// A file in the folder that `TONUS_RIGS` names.
pub fn real_rig(file: &str) -> Rig {
    let workspace = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    tonus_formats::load(&workspace.join(std::env::var_os("TONUS_RIGS").unwrap()).join(file)).unwrap()
}
