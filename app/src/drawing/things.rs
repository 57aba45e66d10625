//! Statics, scenery, levels, props, held objects and the platform.

use super::{Layer, Moment};
use tonus_core::authoring::{Rigid, Shape};
use tonus_lab::take::Look;
use tonus_render::{Color, Primitive, Scene};

const STATIC: Color = [84, 87, 94, 255];
const SCENERY: Color = [132, 138, 150, 255];
const PROP: Color = [112, 146, 138, 255];
pub(super) const HELD: Color = [78, 128, 176, 255];

pub(super) fn prop(shape: Shape, world_from_shape: Rigid, color: Color) -> Primitive {
    Primitive { shape, world_from_shape, color, is_prop: true }
}

impl Moment<'_> {
    pub(super) fn add_levels_and_props(&self, layer: Layer, scene: &mut Scene) {
        let (take, made) = (&self.drawable.take, &self.drawable.made);
        scene
            .levels
            .extend(take.shot.levels.0.iter().map(|it| made.placed(&it.meshes, it.meshes.matrix(&it.frame))));
        if !scene.levels.is_empty() {
            let tread = take.shot.levels.tread_below(self.hips_in(layer));
            scene.ground = tread.map_or(take.shot.floor.seen, |(height, _)| height);
        }
        // Keyframes push nothing, so their pane has no props.
        for (index, frame) in take.present_props(self.time, &self.frame).filter(|_| layer != Layer::Ghost) {
            let posed = take.shot.looks.get(&index).and_then(|look| match look {
                Look::Model(meshes) => Some(made.placed(meshes, meshes.matrix(frame))),
                &Look::Item { guest, item } => self.item(take.owner(guest)?, item, frame),
            });
            match (posed, take.shot.objects.props.get(index)) {
                (Some(posed), _) => scene.characters.push(posed.into()),
                (_, Some(it)) if it.breakable.is_none() => {
                    scene.primitives.push(prop(it.shape.clone(), *frame, PROP))
                }
                _ => {}
            }
        }
    }

    pub(super) fn primitives(&self, layer: Layer) -> Vec<Primitive> {
        let objects = &self.drawable.take.shot.objects;
        let fixed =
            |shape, world_from_shape| Primitive { shape, world_from_shape, color: STATIC, is_prop: false };
        let statics = objects.statics.iter().filter(|block| block.breakable.is_none());
        let statics = statics.map(|block| fixed(block.shape(), block.frame()));
        let platform =
            objects.platform.iter().map(|platform| fixed(platform.shape(), platform.path.at(self.time)));
        let carrier = |is_carried| if is_carried { self.frame.root } else { Rigid::IDENTITY };
        let scenery = objects.scenery.iter().map(|it| prop(it.shape.clone(), carrier(it.carried), SCENERY));
        let held = self.characters().flat_map(|(take, frame)| {
            let bones = layer.bones(frame);
            take.shot.objects.held.iter().filter_map(|held| {
                Some(prop(held.shape.clone(), Rigid::of(bones.get(take.shot.bone(&held.bone).ok()?)?), HELD))
            })
        });
        statics.chain(platform).chain(scenery).chain(held).collect()
    }
}
