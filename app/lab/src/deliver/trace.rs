//! A take as plain JSON, so that anyone can plot or check it.

mod breakables;
mod stage;

use crate::take::{FLOOR, Frame, Take};
use glam::{Affine3A, Quat, Vec3};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::Write;
use tonus_core::authoring::{Rigid, Shape};
use tonus_core::{Event, Hand};

/// Metres at size 1: half the side of the box that stands for the endless floor.
const FLOOR_HALF: f32 = 50.0;

type Flat = [f32; 7];

pub(super) fn flat(frame: &Rigid) -> Flat {
    let ([x, y, z], [qx, qy, qz, qw]) = (frame.position.to_array(), frame.rotation.to_array());
    [x, y, z, qx, qy, qz, qw]
}

#[derive(Serialize)]
struct Trace<'a> {
    #[serde(flatten)]
    header: Value,
    frames: Frames<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<Trace<'a>>,
}

#[derive(Serialize)]
struct TraceFrame {
    time: f64,
    animated: Vec<Flat>,
    drawn: Vec<Flat>,
    simulated: Vec<Flat>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    props: Vec<Flat>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pieces: Vec<breakables::TracedPiece>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    targets: BTreeMap<Hand, [f32; 3]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cloths: Vec<TracedCloth>,
    /// Places in the equipment.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    carried: Vec<usize>,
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
                props: frame.props.iter().map(flat).collect(),
                pieces: take.trace_pieces(time),
                cloths: take.trace_cloths(&frame),
                carried: take.carried(time).collect(),
                targets: take.shot.targets(time, &frame.root).map(|(hand, at)| (hand, at.into())).collect(),
            }
        }))
    }
}

impl Take {
    pub fn write_trace(&self, out: &mut dyn Write) -> std::io::Result<()> {
        serde_json::to_writer(&mut *out, &self.trace(None))?;
        out.write_all(b"\n")
    }

    fn trace(&self, label: Option<&str>) -> Trace<'_> {
        let props = self.shot.objects.props.iter();
        let held = self.binding.props.iter().map(|prop| {
            let body = &self.binding.bodies[prop.body];
            with_shape(json!({"bone": body.bone, "mass": prop.mass}), &prop.shape, body.bone_from_body)
        });
        let mut header = json!({
            "fps": whole_if_whole(self.shot.fps),
            "step_hz": whole_if_whole(self.shot.step_hz()),
            "height": self.shot.ragdoll().height,
            "bones": self.trace_bones(),
            "bodies": self.trace_bodies(),
            "statics": self.trace_statics(),
            "props": props.map(|prop| with_shape(json!({"name": prop.name, "mass": prop.mass}), &prop.shape, Quat::IDENTITY)).collect::<Value>(),
            "held": held.collect::<Value>(),
            "events": self.trace_events(),
        });
        let barrel = |(hand, bone, barrel): (Hand, usize, Rigid)| {
            let direction = (barrel.rotation * Vec3::Z).to_array();
            json!({"hand": hand, "bone": bone, "muzzle": barrel.position.to_array(), "barrel": direction})
        };
        if self.shot.barrels().next().is_some() {
            header["aim"] = self.shot.barrels().map(barrel).collect();
        }
        let item = |(index, it): (usize, &tonus_core::authoring::Item)| {
            let (bone, bone_from_item) = self.socket(index);
            with_shape(
                json!({"name": it.name, "bone": bone, "mass": it.mass}),
                &it.shape,
                bone_from_item.rotation,
            )
        };
        if !self.equipment().is_empty() {
            header["equipment"] = self.equipment().iter().enumerate().map(item).collect();
        }
        let level = |it: &crate::take::PlacedLevel| json!({"name": it.name, "transform": flat(&it.frame), "scale": it.meshes.scale});
        if !self.shot.levels.is_empty() {
            header["levels"] = self.shot.levels.0.iter().map(level).collect();
        }
        if let Some(stage) = self.trace_stage() {
            header["stage"] = stage;
        }
        let cloth = |it: &crate::model::cloth::Cloth| json!({"name": it.name(), "bone": it.bone(), "triangles": it.triangles()});
        if !self.cloths.is_empty() {
            header["cloths"] = self.shot.cloths.iter().map(cloth).collect();
        }
        if !self.wreck.fractures.is_empty() {
            header["breakables"] = self.trace_breakables().into();
        }
        if let Some(label) = label {
            header["label"] = label.into();
        }
        let others = self.labelled_others().map(|(label, other)| other.trace(Some(label))).collect();
        Trace { header, frames: Frames(self), others }
    }

    fn trace_cloths(&self, frame: &Frame) -> Vec<TracedCloth> {
        let traced = self.cloths(frame).map(|(cloth, points)| TracedCloth {
            stretch_share: tonus_cloth::authoring::stretch(cloth, points),
            depth_m: tonus_cloth::authoring::depth(cloth, points, &frame.drawn),
            points: points.to_vec(),
        });
        traced.collect()
    }

    fn trace_bones(&self) -> Vec<Value> {
        let skeleton = &self.binding.skeleton;
        let bones = skeleton.names().iter().zip(skeleton.parents()).zip(&self.shot.library.roles);
        bones.map(|((name, parent), role)| json!({"name": name, "parent": index_or_none(*parent), "role": role.map(|role| role.name())})).collect()
    }

    fn trace_bodies(&self) -> Vec<Value> {
        let bodies = self.binding.bodies.iter().zip(&self.shot.ragdoll().bodies);
        bodies
            .map(|(bound, body)| {
                let described =
                    json!({"bone": bound.bone, "parent": index_or_none(bound.parent), "mass": bound.mass});
                with_shape(described, &body.shape, bound.bone_from_body)
            })
            .collect()
    }

    fn trace_statics(&self) -> Vec<Value> {
        let size = self.binding.size.max(1.0);
        let half = Vec3::new(FLOOR_HALF, 0.5, FLOOR_HALF) * size;
        let floor = json!({"name": FLOOR, "transform": flat(&Rigid::new(Vec3::Y * (self.shot.floor.solid - half.y), Quat::IDENTITY)), "half": half.to_array()});
        let blocks = self.shot.objects.statics.iter();
        let blocks = blocks
            .map(|block| json!({"name": block.name, "transform": flat(&block.frame()), "half": block.half}));
        self.shot.stage.is_none().then_some(floor).into_iter().chain(blocks).collect()
    }

    fn trace_events(&self) -> Vec<Value> {
        let names = self.binding.skeleton.names();
        let happened = self.events().filter_map(|(time, event)| match event {
            Event::GaveUp => Some(json!({"time": time, "kind": "gave-up"})),
            Event::Fell => Some(json!({"time": time, "kind": "fell"})),
            Event::GotUp => Some(json!({"time": time, "kind": "got-up"})),
            Event::Stepped { bone } => Some(json!({"time": time, "kind": "step", "bone": names[*bone]})),
            Event::Recovered => Some(json!({"time": time, "kind": "recovered"})),
            Event::LeftRing => Some(json!({"time": time, "kind": "left-ring"})),
            Event::Dropped(it) => Some(json!({"time": time, "kind": "dropped", "item": self.equipment()[it.item].name})),
            Event::LostGrip { bone } => Some(json!({"time": time, "kind": "lost-grip", "bone": names[*bone]})),
            Event::Reset => Some(json!({"time": time, "kind": "reset"})),
            Event::Contact(contact) if contact.began => {
                Some(json!({"time": time, "kind": "contact", "bone": names[contact.bone], "point": contact.point, "impulse": contact.impulse}))
            }
            _ => None,
        });
        let cues = self.shot.cues.iter().filter(|cue| f64::from(cue.time) < self.duration());
        let cued = cues.map(|cue| json!({"time": cue.time, "kind": cue.action.kind()}));
        let switches = self.switches.iter().filter(|switch| switch.time > 0.0);
        let switched = switches.map(|switch| {
            json!({"time": switch.time, "kind": if switch.on { "profile-on" } else { "profile-off" }, "profile": switch.profile})
        });
        let mut events: Vec<Value> =
            cued.chain(switched).chain(happened).chain(self.trace_breaks()).collect();
        let time = |event: &Value| event["time"].as_f64().unwrap_or_default();
        events.sort_by(|a, b| time(a).total_cmp(&time(b)));
        events
    }
}

/// Adds a shape, turned into its bone's axes, to an object.
pub(super) fn with_shape(mut described: Value, shape: &Shape, bone_from_body: Quat) -> Value {
    match shape.moved(&Rigid::new(Vec3::ZERO, bone_from_body)) {
        Shape::Capsule { a, b, radius } => described["capsule"] = json!({"a": a, "b": b, "radius": radius}),
        Shape::Box { center, rotation, half } => {
            described["box"] = json!({"transform": flat(&Rigid::new(center.into(), Quat::from_array(rotation))), "half": half});
        }
        Shape::Hull { points } => described["hull"] = json!(points),
    }
    described
}

fn index_or_none(index: Option<usize>) -> i64 {
    index.map_or(-1, |index| index as i64)
}

/// `60` and not `60.0`, for readers that want an integer.
fn whole_if_whole(number: f64) -> Value {
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}

/// One cloth in one frame of a trace.
#[derive(Serialize)]
struct TracedCloth {
    stretch_share: f32,
    depth_m: f32,
    points: Vec<[f32; 3]>,
}
