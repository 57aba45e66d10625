//! How deep a take's character is in things: its shapes in anything solid, and its visible vertices in walls.

use crate::model::block::to_pose;
use crate::model::meshes::Use;
use crate::take::{Frame, Take};
use glam::{Affine3A, Vec3, Vec3A};
use rapier3d::parry::query;
use rapier3d::prelude::{Collider, Cuboid, Pose};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use tonus_core::authoring::{BoundBody, Rigid, Shape, collider_for, file, rest_from_bones};
use tonus_formats::Mesh;

/// The least upward part of the normal of a face that is ground. Clips are keyed with soles a little way in that.
const GROUND: f32 = 0.7;
/// Metres at size 1 that flesh may sink into what it lies on.
const GROUND_SINK: f32 = 0.05;
/// How much further from its body's middle a pose may take a vertex than the rest pose does.
const POSED_REACH: f32 = 1.5;

pub(crate) struct Depths<'a> {
    take: &'a Take,
    /// The shapes of the bodies and of what the scenario has them hold, each with its body.
    shapes: Vec<(usize, Collider)>,
    /// Per item of the equipment: its body, and its shape as a body of its own.
    items: Vec<(usize, BoundBody, Collider)>,
    /// Worked out when a wall is first near.
    skins: OnceCell<Vec<Skin<'a>>>,
}

/// The vertices of one mesh that one body moves most.
struct Skin<'a> {
    mesh: &'a Mesh,
    body: usize,
    /// Its place in the equipment, if it is an item.
    item: Option<usize>,
    vertices: Vec<usize>,
    reach: f32,
    /// Each joint that moves them, with the middle and the half size of a box around those that it moves.
    boxes: Vec<(usize, Vec3, Vec3)>,
}

impl Skin<'_> {
    fn boxed(self) -> Self {
        let mut corners: BTreeMap<usize, (Vec3, Vec3)> = BTreeMap::new();
        for &vertex in &self.vertices {
            let point = Vec3::from(self.mesh.positions[vertex]);
            for (joint, _) in self.influences(vertex) {
                let (low, high) = corners.entry(joint).or_insert((point, point));
                (*low, *high) = (low.min(point), high.max(point));
            }
        }
        let boxes =
            corners.into_iter().map(|(joint, (low, high))| (joint, 0.5 * (low + high), 0.5 * (high - low)));
        Self { boxes: boxes.collect(), ..self }
    }

    fn influences(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        self.mesh.joints[vertex]
            .into_iter()
            .map(usize::from)
            .zip(self.mesh.weights[vertex])
            .take_while(|(_, weight)| *weight > 0.0)
    }

    /// Whether any vertex may be in a box. Each lies between its joints' boxes, however it is posed.
    fn may_enter(&self, world_from_mesh: &[Affine3A], inward: &Rigid, half: Vec3) -> bool {
        let (inward, mut low, mut high) = (inward.to_affine(), Vec3::MAX, Vec3::MIN);
        for &(joint, middle, own_half) in &self.boxes {
            let matrix = inward * world_from_mesh[joint];
            let (middle, reach) = (matrix.transform_point3(middle), matrix.matrix3.abs() * own_half);
            (low, high) = (low.min(middle - reach), high.max(middle + reach));
        }
        low.cmplt(half).all() && high.cmpgt(-half).all()
    }
}

fn as_body(shape: &Shape) -> BoundBody {
    let (mut body, (corners, radius)) = (BoundBody::default(), shape.corners());
    body.center = corners.iter().sum::<Vec3>() / corners.len() as f32;
    body.reach = corners.iter().map(|corner| corner.distance(body.center) + radius).fold(0.0, f32::max);
    body.corners = corners.into_iter().map(|corner| (corner, radius)).collect();
    body
}

impl<'a> Depths<'a> {
    pub fn new(take: &'a Take) -> Self {
        let (ragdoll, props) =
            (take.shot.ragdoll(), take.binding.props.iter().map(|prop| (prop.body, &prop.shape)));
        // A strand is kept out by its end alone, so only what is seen of it counts.
        let shapes =
            ragdoll.bodies[..ragdoll.solid_count()].iter().map(|body| &body.shape).enumerate().chain(props);
        let items = take.equipment().iter().enumerate().map(|(index, item)| {
            (
                take.binding.body_of(take.socket(index).0).unwrap_or(0),
                as_body(&item.shape),
                collider_for(&item.shape),
            )
        });
        Self {
            take,
            shapes: shapes.map(|(body, shape)| (body, collider_for(shape))).collect(),
            items: items.collect(),
            skins: OnceCell::new(),
        }
    }

    /// Whether [`measure`](Self::measure) reads the frame's bones.
    pub fn needs_bones(&self) -> bool {
        !self.items.is_empty() || self.has_walls()
    }

    fn has_walls(&self) -> bool {
        !self.take.shot.objects.statics.is_empty() || !self.take.shot.levels.is_empty()
    }

    /// Metres, per body.
    pub fn measure(&self, time: f64, frame: &Frame, depths: &mut Vec<f32>) {
        let (take, detail) = (self.take, frame.detail());
        depths.clear();
        depths.resize(detail.bodies.len(), 0.0);
        let mut note = |body: usize, depth: f32| depths[body] = depths[body].max(depth);
        for (body, collider) in &self.shapes {
            note(*body, self.of_shape(time, &take.binding.bodies[*body], &detail.bodies[*body], collider));
        }
        for item in take.carried(time) {
            let (body, own, collider) = &self.items[item];
            note(*body, self.of_shape(time, own, &take.item_frame(item, detail.bones), collider));
        }
        if self.has_walls() {
            let is_seen = |skin: &&Skin| skin.item.is_none_or(|item| take.carried(time).any(|it| it == item));
            for skin in self.skins.get_or_init(|| self.skins()).iter().filter(is_seen) {
                note(
                    skin.body,
                    self.of_skin(
                        skin,
                        detail.bodies[skin.body].point(take.binding.bodies[skin.body].center),
                        detail.bones,
                    ),
                );
            }
        }
    }

    fn of_shape(&self, time: f64, body: &BoundBody, frame: &Rigid, collider: &Collider) -> f32 {
        let shot = &self.take.shot;
        let in_ground = match &shot.stage {
            Some(stage) => stage.depth(body, frame, collider),
            None => shot.floor.solid - body.deepest_point(frame, Vec3::Y).y,
        };
        if !self.has_walls() && shot.breakables().next().is_none() {
            return in_ground.max(0.0);
        }
        let mut deepest = in_ground
            .max(self.take.depth_in_breakables(time, frame, collider))
            .max(shot.levels.depth(frame, collider));
        for block in shot.objects.statics.iter().filter(|block| block.breakable.is_none()) {
            let (block_from_body, half) = (block.frame().inverse() * *frame, Vec3::from(block.half));
            if (block_from_body.point(body.center).abs() - half).max_element() > body.reach {
                continue;
            }
            let pose = to_pose(&block_from_body) * *collider.position();
            if let Ok(Some(contact)) =
                query::contact(&Pose::IDENTITY, &Cuboid::new(half), &pose, collider.shape(), 0.0)
            {
                deepest = deepest.max(-contact.dist);
            }
        }
        deepest
    }

    fn skins(&self) -> Vec<Skin<'a>> {
        let (take, library, mut skins) = (self.take, &self.take.shot.library, Vec::new());
        let rest = rest_from_bones(&library.rig.skeleton);
        for (mesh, usage) in library.rig.meshes.iter().zip(library.mesh_uses(file(&take.shot.tuning))) {
            let item = match usage {
                Use::Body => None,
                Use::Item(item) => Some(item),
                Use::Hidden | Use::Cloth(_) => continue,
            };
            let mut own: Vec<Skin> = (0..take.binding.bodies.len())
                .map(|body| Skin { mesh, body, item, vertices: Vec::new(), reach: 0.0, boxes: Vec::new() })
                .collect();
            for (vertex, point) in mesh.skinned_positions(&rest).into_iter().enumerate() {
                if let Some(body) = mesh.influences(vertex).find_map(|(bone, _)| take.binding.body_of(bone)) {
                    let bound = &take.binding.bodies[body];
                    let reach =
                        POSED_REACH * point.distance(Vec3::from(rest[bound.bone].translation) + bound.center);
                    own[body].vertices.push(vertex);
                    own[body].reach = own[body].reach.max(reach);
                }
            }
            skins.extend(own.into_iter().filter(|skin| !skin.vertices.is_empty()).map(Skin::boxed));
        }
        skins
    }

    /// `middle` is that of the skin's body.
    fn of_skin(&self, skin: &Skin, middle: Vec3, bones: &[Affine3A]) -> f32 {
        let (shot, mesh) = (&self.take.shot, skin.mesh);
        let blocks = shot.objects.statics.iter().filter(|block| block.breakable.is_none());
        let blocks = blocks.map(|block| (block.frame().inverse(), Vec3::from(block.half)));
        let mut near: Vec<_> = blocks
            .filter(|(inward, half)| (inward.point(middle).abs() - *half).max_element() < skin.reach)
            .collect();
        let is_by_a_level = shot.levels.nearest(middle, skin.reach).is_some();
        if near.is_empty() && !is_by_a_level {
            return 0.0;
        }
        let mut world_from_mesh = vec![Affine3A::IDENTITY; skin.boxes.last().map_or(0, |last| last.0 + 1)];
        for &(joint, ..) in &skin.boxes {
            world_from_mesh[joint] = bones[mesh.skin[joint].bone] * mesh.skin[joint].bone_from_mesh;
        }
        near.retain(|(inward, half)| skin.may_enter(&world_from_mesh, inward, *half));
        if near.is_empty() && !is_by_a_level {
            return 0.0;
        }
        let sink = GROUND_SINK * self.take.binding.size;
        let depth = |&vertex: &usize| {
            let position = Vec3A::from(mesh.positions[vertex]);
            let moved =
                |(joint, weight): (usize, f32)| world_from_mesh[joint].transform_point3a(position) * weight;
            let point = Vec3::from(skin.influences(vertex).map(moved).sum::<Vec3A>());
            let crossing = is_by_a_level.then(|| shot.levels.crossing(middle, point)).flatten();
            // The way round a corner or a post is shorter than that back through the face.
            let in_level = crossing.filter(|(_, normal)| normal.y < GROUND).map_or(0.0, |(at, normal)| {
                let through = (at - point).dot(normal);
                shot.levels.nearest(point, through).map_or(through, |(_, distance)| distance)
            });
            near.iter()
                .map(|(inward, half)| depth_in_wall(inward, *half, [middle, point], sink))
                .fold(in_level, f32::max)
        };
        skin.vertices.iter().map(depth).fold(0.0, f32::max)
    }
}

/// How far inside a box a point is, unless its nearest way out is through ground, or it is within `sink` of ground that its
/// body's middle is above. `inward` is from the world to the box.
fn depth_in_wall(inward: &Rigid, half: Vec3, [middle, point]: [Vec3; 2], sink: f32) -> f32 {
    let (local, up) = (inward.point(point), inward.rotation * Vec3::Y);
    let (depths, top) = (half - local.abs(), up.abs().max_position());
    let (axis, below_top) = (depths.min_position(), |point: Vec3| half[top] - point[top] * up[top].signum());
    let rests = up[top].abs() > GROUND && below_top(inward.point(middle)) < 0.0 && below_top(local) < sink;
    if rests || up[axis] * local[axis].signum() > GROUND { 0.0 } else { depths[axis].max(0.0) }
}
