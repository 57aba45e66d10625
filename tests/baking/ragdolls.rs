//! The ragdoll as `KHR_physics_rigid_bodies`, read as another engine would.

use super::documents::split;
use crate::harness::mannequin;
use glam::{Affine3A, Quat, Vec3};
use serde_json::{Value, from_value};
use tonus_core::Transform;
use tonus_core::authoring::{Channel, Rigid, Shape, affine};
use tonus_lab::Document;
use tonus_lab::deliver::bake::export_ragdoll;

const PHYSICS: &str = "KHR_physics_rigid_bodies";

struct Exported(Value);

impl Exported {
    fn of(document: &Document, profile: &str) -> (Self, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let report = export_ragdoll(
            document,
            Some(profile),
            &folder.path().join("r.glb"),
            &Default::default(),
            &Default::default(),
        )
        .unwrap();
        (Self(split(&std::fs::read(folder.path().join("r.glb")).unwrap()).0), report.not_carried)
    }

    fn nodes(&self) -> &[Value] {
        self.0["nodes"].as_array().unwrap()
    }

    fn find(&self, name: &str) -> usize {
        self.nodes().iter().position(|node| node["name"] == name).expect(name)
    }

    fn parent(&self, node: usize) -> Option<usize> {
        self.nodes()
            .iter()
            .position(|it| it["children"].as_array().is_some_and(|all| all.contains(&node.into())))
    }

    fn world(&self, node: usize) -> Affine3A {
        let part = |name: &str| self.nodes()[node][name].clone();
        let local = Transform {
            translation: from_value(part("translation")).unwrap(),
            rotation: from_value(part("rotation")).unwrap(),
            scale: from_value(part("scale")).unwrap(),
        };
        self.parent(node).map_or(Affine3A::IDENTITY, |parent| self.world(parent)) * affine(&local)
    }

    fn physics(&self, node: usize, property: &str) -> &Value {
        &self.nodes()[node]["extensions"][PHYSICS][property]
    }

    fn shared(&self, extension: &str, list: &str, index: &Value) -> &Value {
        &self.0["extensions"][extension][list][index.as_u64().unwrap() as usize]
    }

    /// The collider's corners in the world, and its radius.
    fn corners(&self, node: usize) -> (Vec<Vec3>, f32) {
        let geometry = &self.physics(node, "collider")["geometry"];
        let shape = self.shared("KHR_implicit_shapes", "shapes", &geometry["shape"]);
        let size = &shape[shape["type"].as_str().unwrap()];
        let end = |sign: f32| [0.0, sign * number(&size["height"]) / 2.0, 0.0];
        let (corners, radius) = match shape["type"].as_str().unwrap() {
            "capsule" => Shape::Capsule { a: end(-1.0), b: end(1.0), radius: number(&size["radiusTop"]) },
            "sphere" => Shape::Capsule { a: [0.0; 3], b: [0.0; 3], radius: number(&size["radius"]) },
            _ => {
                let half = from_value::<[f32; 3]>(size["size"].clone()).unwrap().map(|side| side / 2.0);
                Shape::Box { center: [0.0; 3], rotation: Quat::IDENTITY.to_array(), half }
            }
        }
        .corners();
        (corners.into_iter().map(|corner| self.world(node).transform_point3(corner)).collect(), radius)
    }
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

#[test]
fn bodies_shapes_joints_and_filters_are_where_the_tuning_has_them_on_a_rig_in_centimetres() {
    let folder = tempfile::tempdir().unwrap();
    let mut giant = tonus_assets::mannequin();
    giant.skeleton = giant.skeleton.with_placement(Transform { scale: [100.0; 3], ..Transform::IDENTITY });
    let bones = (0..giant.skeleton.bone_count()).map(|bone| {
        let (skeleton, mut rest) = (&giant.skeleton, giant.skeleton.rest_pose()[bone]);
        // One bone is scaled, so that its added nodes have something to undo.
        rest.scale = if skeleton.names()[bone] == "head" { [1.1; 3] } else { rest.scale };
        tonus_core::Bone { name: skeleton.names()[bone].clone(), parent: skeleton.parents()[bone], rest }
    });
    giant.skeleton = tonus_core::Skeleton::new(bones).unwrap().with_placement(giant.skeleton.placement());
    std::fs::write(folder.path().join("giant.glb"), tonus_formats::write_glb(&giant)).unwrap();
    let document = Document::open(&folder.path().join("giant.glb")).unwrap();
    let (file, _) = Exported::of(&document, "natural");
    assert!(file.0.get("animations").is_none(), "they would override the physics");

    let ragdoll = &document.project.tuning.ragdoll;
    let filter = |bone: &str| {
        let collider = file.physics(file.find(&format!("{bone} shape")), "collider");
        file.shared(PHYSICS, "collisionFilters", &collider["collisionFilter"])
    };
    for [a, b] in &ragdoll.no_collision {
        assert!(
            filter(a)["notCollideWithSystems"]
                .as_array()
                .unwrap()
                .contains(&filter(b)["collisionSystems"][0])
        );
    }
    for body in &ragdoll.bodies {
        let (node, rest) = (file.find(&body.bone), Vec3::from(body.rest));
        assert!(number(&file.physics(node, "motion")["mass"]) >= body.mass);
        if !matches!(body.shape, Shape::Hull { .. }) {
            let (found, tuned) =
                (file.corners(file.find(&format!("{} shape", body.bone))), body.shape.corners());
            assert!(found.0.iter().zip(&tuned.0).all(|(found, tuned)| found.distance(rest + *tuned) < 1e-3));
            assert_eq!(found.1, tuned.1);
        }
        let (Some(parent), Some(limit)) = (&body.parent, body.limit) else { continue };
        let joint = file.find(&format!("{} joint", body.bone));
        let pivot = file.physics(joint, "joint")["connectedNode"].as_u64().unwrap() as usize;
        assert_eq!([file.parent(joint), file.parent(pivot)], [Some(file.find(parent)), Some(node)]);
        let [middle, own] = [joint, pivot].map(|node| Rigid::of(&file.world(node)));
        assert!(middle.position.distance(rest) < 1e-3 && own.position.distance(rest) < 1e-3);
        let frame = Quat::from_array(limit.frame).normalize();
        assert!(own.angle_to(&Rigid::new(rest, frame)) < 1e-3);
        assert!(
            middle.angle_to(&Rigid::new(rest, (Quat::from_array(limit.center) * frame).normalize())) < 1e-3
        );
        let description = file.shared(PHYSICS, "physicsJoints", &file.physics(joint, "joint")["joint"]);
        let bounds =
            [("min", 1), ("max", 1), ("max", 2)].map(|(end, at)| number(&description["limits"][at][end]));
        assert_eq!(bounds, [limit.twist[0], limit.twist[1], limit.swing].map(f32::to_radians));
    }
}

#[test]
fn motors_follow_the_profile_a_hull_becomes_a_mesh_and_what_is_lost_is_said() {
    let mut document = mannequin();
    let tuning = &mut document.project.tuning;
    let head = tuning.ragdoll.find("head").unwrap();
    let points =
        vec![[0.1, 0.0, 0.0], [-0.1, 0.0, 0.1], [-0.1, 0.0, -0.1], [0.0, 0.2, 0.0], [0.0, 0.05, 0.0]];
    tuning.ragdoll.bodies[head].shape = Shape::Hull { points };
    let natural = &mut tuning.profiles.get_mut("natural").unwrap().values;
    for (channel, value) in [(Channel::Muscle, 3.0), (Channel::Damping, 0.5), (Channel::Drag, 2.0)] {
        natural.set("head", channel, value);
    }
    let [(file, lost), (limp, lost_when_limp)] =
        ["natural", "limp"].map(|profile| Exported::of(&document, profile));
    let drive = |file: &Exported| {
        let joint = file.physics(file.find("head joint"), "joint");
        let drive = &file.shared(PHYSICS, "physicsJoints", &joint["joint"])["drives"][0];
        [number(&drive["stiffness"]), number(&drive["damping"])]
    };
    // k / c = ω / 2ζ, whatever the inertia.
    let [stiffness, damping] = drive(&file);
    assert!((stiffness / damping / std::f32::consts::TAU - 3.0).abs() < 1e-3);
    assert_eq!(drive(&limp)[0], 0.0);
    assert!(
        lost[0].contains("drag") && lost[0].contains("support") && !lost_when_limp.concat().contains("drag")
    );

    let geometry = &file.physics(file.find("head shape"), "collider")["geometry"];
    let mesh = geometry["mesh"].as_u64().unwrap() as usize;
    assert_eq!(*geometry, serde_json::json!({"mesh": mesh, "convexHull": true}));
    let points = file.0["meshes"][mesh]["primitives"][0]["attributes"]["POSITION"].as_u64().unwrap() as usize;
    assert_eq!(file.0["meshes"][mesh]["name"], "head hull");
    assert_eq!(file.0["accessors"][points]["count"], 4);
}
