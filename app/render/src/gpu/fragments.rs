//! Fragments, joined into one mesh whose every vertex picks its own piece's transform from a palette.

use super::attributes::per_vertex;
use super::lens::Lens;
use super::palette::{Palette, with_palette};
use super::shading::{DEPTH_ONLY, OPAQUE, TRANSLUCENT, program, with_grain};
use super::uploads::Triangles;
use super::view::View;
use crate::bounds::{self, Aabb};
use crate::{Fragment, Geometry, RenderError, Scene};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use three_d::{Context, Cull, Program, RenderStates, Texture2D};

/// Joined meshes that are kept: the opaque and the glass of each of four panes.
const KEPT: usize = 8;
/// Broken faces are rough, but less so than soil.
const GRAIN: f32 = 0.45;

pub(super) struct Fragments {
    context: Context,
    /// Made when they are first needed.
    programs: Option<Programs>,
    /// The one that was last used is last.
    joined: RefCell<Vec<Rc<Joined>>>,
}

struct Programs {
    opaque: Program,
    glass: Program,
    depth: Program,
}

struct Joined {
    sources: Vec<Weak<Geometry>>,
    triangles: Triangles,
}

struct Posed {
    joined: Rc<Joined>,
    transforms: Texture2D,
    bounds: Aabb,
}

/// A scene's fragments, ready to draw.
pub(super) struct Debris {
    opaque: Vec<Posed>,
    glass: Vec<Posed>,
}

impl Debris {
    pub fn opaque_bounds(&self) -> Aabb {
        bounds::union(self.opaque.iter().map(|posed| posed.bounds))
    }
}

impl Fragments {
    pub fn new(context: &Context) -> Self {
        Self { context: context.clone(), programs: None, joined: RefCell::default() }
    }

    pub fn prepare(&mut self, scene: &Scene) -> Result<(), RenderError> {
        self.joined.get_mut().retain(|joined| joined.sources.iter().all(|it| it.strong_count() > 0));
        if self.programs.is_none() && !scene.fragments.is_empty() {
            let vertex = with_palette(include_str!("../shaders/fragment.vert"));
            let link = |fragment: &str| program(&self.context, &vertex, fragment);
            self.programs = Some(Programs {
                opaque: link(&with_grain(include_str!("../shaders/surface.frag")))?,
                glass: link(include_str!("../shaders/shard.frag"))?,
                depth: link(include_str!("../shaders/depth.frag"))?,
            });
        }
        Ok(())
    }

    pub fn pose(&self, scene: &Scene) -> Debris {
        let drawn = scene.fragments.iter().filter(|it| !it.geometry.indices.is_empty());
        let (glass, opaque): (Vec<_>, Vec<_>) = drawn.partition(|it| it.is_glass);
        let pose = |all: Vec<&Fragment>| all.chunks(Palette::MOST).map(|some| self.posed(some)).collect();
        Debris { opaque: pose(opaque), glass: pose(glass) }
    }

    fn posed(&self, fragments: &[&Fragment]) -> Posed {
        let mut palette = Palette::with_capacity(fragments.len());
        let boxes = fragments.iter().map(|fragment| {
            let transform = fragment.world_from_geometry.to_affine();
            palette.push(&transform, [0.0; 2]);
            bounds::moved(&fragment.geometry.bounds, &transform)
        });
        let bounds = bounds::union(boxes);
        Posed { joined: self.join(fragments), transforms: palette.upload(&self.context), bounds }
    }

    fn join(&self, fragments: &[&Fragment]) -> Rc<Joined> {
        let mut kept = self.joined.borrow_mut();
        let wanted = || fragments.iter().map(|it| Arc::as_ptr(&it.geometry));
        let joined = match kept.iter().position(|it| it.sources.iter().map(Weak::as_ptr).eq(wanted())) {
            Some(place) => kept.remove(place),
            None => Rc::new(Joined::new(&self.context, fragments)),
        };
        if kept.len() == KEPT {
            kept.remove(0);
        }
        kept.push(joined.clone());
        joined
    }

    pub fn draw_depth(&self, debris: &Debris, lens: Lens) {
        let Some(Programs { depth, .. }) = &self.programs else { return };
        lens.bind(depth);
        draw(depth, &debris.opaque, DEPTH_ONLY, lens);
    }

    pub fn draw_opaque(&self, debris: &Debris, view: &View) {
        let Some(Programs { opaque, .. }) = &self.programs else { return };
        view.bind(opaque);
        opaque.use_uniform("grain", GRAIN);
        draw(opaque, &debris.opaque, OPAQUE, view.lens);
    }

    pub fn draw_glass(&self, debris: &Debris, view: &View) {
        let Some(Programs { glass, .. }) = &self.programs else { return };
        view.bind(glass);
        draw(glass, &debris.glass, RenderStates { cull: Cull::Back, ..TRANSLUCENT }, view.lens);
    }
}

fn draw(program: &Program, lists: &[Posed], states: RenderStates, lens: Lens) {
    for Posed { joined, transforms, .. } in lists.iter().filter(|it| lens.sees(it.bounds)) {
        program.use_texture("palette", transforms);
        lens.draw_indexed(program, states, &joined.triangles, 1);
    }
}

impl Joined {
    fn new(context: &Context, fragments: &[&Fragment]) -> Self {
        let (mut all, mut pieces) = (Geometry::new(vec![], vec![], vec![], vec![]), Vec::new());
        for (piece, Fragment { geometry, .. }) in fragments.iter().enumerate() {
            let first = all.positions.len() as u32;
            all.indices.extend(geometry.indices.iter().map(|index| first + index));
            all.positions.extend_from_slice(&geometry.positions);
            all.normals.extend_from_slice(&geometry.normals);
            all.colors.extend_from_slice(&geometry.colors);
            pieces.resize(all.positions.len(), piece as f32);
        }
        let mut triangles = Triangles::new(context, &all);
        triangles.attributes.push(per_vertex(context, "piece", &pieces));
        Self { sources: fragments.iter().map(|it| Arc::downgrade(&it.geometry)).collect(), triangles }
    }
}
