//! A take as plain JSON, so that anyone can plot or check it.

use super::{FLOOR, Frame, Take};
use glam::{Affine3A, Quat, Vec3};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::io::Write;
use tonus_core::Event;
use tonus_core::authoring::{Rigid, Shape, file};

/// Metres at size 1: half the side of the box that stands for the endless floor.
const FLOOR_HALF: f32 = 50.0;

type Flat = [f32; 7];

fn flat(frame: &Rigid) -> Flat {
    let ([x, y, z], [qx, qy, qz, qw]) = (frame.position.to_array(), frame.rotation.to_array());
    [x, y, z, qx, qy, qz, qw]
}

#[derive(Serialize)]
struct Trace<'a> {
    #[serde(flatten)]
    header: Value,
    frames: Frames<'a>,
}

#[derive(Serialize)]
struct TraceFrame {
    time: f64,
    animated: Vec<Flat>,
    drawn: Vec<Flat>,
    simulated: Vec<Flat>,
}

/// Written one at a time, because a long take's frames would not fit in memory.
struct Frames<'a>(&'a Take);

impl Serialize for Frames<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (take, mut frame) = (self.0, Frame::default());
        serializer.collect_seq(take.frame_times().map(|time| {
            take.frame(time, &mut frame);
            let detail = frame.detail();
            let bones =
                |matrices: &[Affine3A]| matrices.iter().map(|matrix| flat(&Rigid::of(matrix))).collect();
            let simulated = detail.states.iter().zip(&take.binding.bodies).map(|(state, body)| {
                flat(&(state.simulated * Rigid::new(Vec3::ZERO, body.bone_from_body.conjugate())))
            });
            TraceFrame {
                time,
                animated: bones(detail.ghost_bones),
                drawn: bones(detail.bones),
                simulated: simulated.collect(),
            }
        }))
    }
}

impl Take {
    pub fn write_trace(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let header = json!({
            "fps": whole_if_whole(self.shot.fps),
            "step_hz": whole_if_whole(self.shot.step_hz()),
            "height": file(&self.shot.tuning).ragdoll.height,
            "bones": self.trace_bones(),
            "bodies": self.trace_bodies(),
            "statics": self.trace_statics(),
            "events": self.trace_events(),
        });
        serde_json::to_writer(&mut *out, &Trace { header, frames: Frames(self) })?;
        out.write_all(b"\n")
    }

    fn trace_bones(&self) -> Vec<Value> {
        let skeleton = &self.binding.skeleton;
        let bones = skeleton.names().iter().zip(skeleton.parents()).zip(&self.shot.library.roles);
        bones.map(|((name, parent), role)| json!({"name": name, "parent": index_or_none(*parent), "role": role.map(|role| role.name())})).collect()
    }

    fn trace_bodies(&self) -> Vec<Value> {
        let bodies = self.binding.bodies.iter().zip(&file(&self.shot.tuning).ragdoll.bodies);
        let describe = |(bound, body): (&tonus_core::authoring::BoundBody, &tonus_core::authoring::Body)| {
            let (kind, shape) = match body.shape.moved(&Rigid::new(Vec3::ZERO, bound.bone_from_body)) {
                Shape::Capsule { a, b, radius } => ("capsule", json!({"a": a, "b": b, "radius": radius})),
                Shape::Box { center, rotation, half } => (
                    "box",
                    json!({"transform": flat(&Rigid::new(center.into(), Quat::from_array(rotation))), "half": half}),
                ),
                Shape::Hull { points } => ("hull", json!(points)),
            };
            json!({"bone": bound.bone, "parent": index_or_none(bound.parent), "mass": body.mass, kind: shape})
        };
        bodies.map(describe).collect()
    }

    fn trace_statics(&self) -> Vec<Value> {
        let size = self.binding.size.max(1.0);
        let half = Vec3::new(FLOOR_HALF, 0.5, FLOOR_HALF) * size;
        let floor = json!({"name": FLOOR, "transform": flat(&Rigid::new(Vec3::NEG_Y * half.y, Quat::IDENTITY)), "half": half.to_array()});
        let blocks = self.shot.scenario.statics.iter();
        let blocks = blocks
            .map(|block| json!({"name": block.name, "transform": flat(&block.frame()), "half": block.half}));
        std::iter::once(floor).chain(blocks).collect()
    }

    fn trace_events(&self) -> Vec<Value> {
        let describe = |(time, event): (f64, &Event)| match event {
            Event::GaveUp => Some(json!({"time": time, "kind": "gave-up"})),
            Event::Reset => Some(json!({"time": time, "kind": "reset"})),
            _ => None,
        };
        self.events().filter_map(describe).collect()
    }
}

fn index_or_none(index: Option<usize>) -> i64 {
    index.map_or(-1, |index| index as i64)
}

/// `60` and not `60.0`, for readers that want an integer.
fn whole_if_whole(number: f64) -> Value {
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}
