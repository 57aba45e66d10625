//! Statics, scenery, props, held objects and the platform, as solids.

use super::{Layer, Moment};
use tonus_core::authoring::{Rigid, Shape};
use tonus_render::{Color, Primitive};

const STATIC: Color = [84, 87, 94, 255];
const SCENERY: Color = [132, 138, 150, 255];
const PROP: Color = [112, 146, 138, 255];
const HELD: Color = [78, 128, 176, 255];

pub(super) fn prop(shape: Shape, world_from_shape: Rigid, color: Color) -> Primitive {
    Primitive { shape, world_from_shape, color, is_prop: true }
}

impl Moment<'_> {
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
        // Keyframes push nothing, so their pane has no props.
        let props = objects.props.iter().zip(&self.frame.props).filter(|_| layer != Layer::Ghost);
        let props =
            props.enumerate().filter(|(prop, _)| self.drawable.take.shot.shows_prop(*prop, self.time));
        let props = props.map(|(_, shown)| shown).filter(|(prop, _)| prop.breakable.is_none());
        let props = props.map(|(it, frame)| prop(it.shape.clone(), *frame, PROP));
        let held = self.characters().flat_map(|(take, frame)| {
            let bones = layer.bones(frame);
            take.shot.objects.held.iter().filter_map(|held| {
                Some(prop(held.shape.clone(), Rigid::of(bones.get(take.shot.bone(&held.bone).ok()?)?), HELD))
            })
        });
        statics.chain(platform).chain(scenery).chain(props).chain(held).collect()
    }
}
