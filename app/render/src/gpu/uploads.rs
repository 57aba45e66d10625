//! What has been sent to the driver, kept for as long as its source lives.

use super::shading::bind_if_read;
use crate::{Color, Geometry, Instance};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use three_d::{Context, ElementBuffer, InstanceBuffer, Program, VertexBuffer};

/// The weak reference keeps the source's address from being used again.
type Entry<Source, Uploaded> = (Weak<Source>, Rc<Uploaded>);

pub(super) struct Uploads<Source, Uploaded>(RefCell<HashMap<*const Source, Entry<Source, Uploaded>>>);

impl<Source, Uploaded> Default for Uploads<Source, Uploaded> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<Source, Uploaded> Uploads<Source, Uploaded> {
    /// Uploads a source unless that has been done.
    pub fn of(&self, source: &Arc<Source>, upload: impl FnOnce(&Source) -> Uploaded) -> Rc<Uploaded> {
        let new = || (Arc::downgrade(source), Rc::new(upload(source)));
        self.0.borrow_mut().entry(Arc::as_ptr(source)).or_insert_with(new).1.clone()
    }

    pub fn free_dropped(&self) {
        self.0.borrow_mut().retain(|_, (source, _)| source.strong_count() > 0);
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }
}

pub(super) struct Triangles {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    colors: VertexBuffer<Color>,
    pub indices: ElementBuffer<u32>,
}

impl Triangles {
    pub fn new(context: &Context, geometry: &Geometry) -> Self {
        Self {
            positions: VertexBuffer::new_with_data(context, &geometry.positions),
            normals: VertexBuffer::new_with_data(context, &geometry.normals),
            colors: VertexBuffer::new_with_data(context, &geometry.colors),
            indices: ElementBuffer::new_with_data(context, &geometry.indices),
        }
    }

    pub fn bind(&self, program: &Program) {
        program.use_vertex_attribute("position", &self.positions);
        bind_if_read(program, "normal", &self.normals);
        bind_if_read(program, "color", &self.colors);
    }
}

pub(super) struct Copies {
    positions: InstanceBuffer<[f32; 3]>,
    rotations: InstanceBuffer<[f32; 4]>,
    scales: InstanceBuffer<[f32; 3]>,
    tints: InstanceBuffer<Color>,
}

impl Copies {
    pub fn new(context: &Context, list: &[Instance]) -> Self {
        let (positions, rotations, scales, tints): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = list
            .iter()
            .map(|it| (it.position.to_array(), it.rotation.to_array(), it.scale.to_array(), it.tint))
            .collect();
        Self {
            positions: InstanceBuffer::new_with_data(context, &positions),
            rotations: InstanceBuffer::new_with_data(context, &rotations),
            scales: InstanceBuffer::new_with_data(context, &scales),
            tints: InstanceBuffer::new_with_data(context, &tints),
        }
    }

    pub fn count(&self) -> u32 {
        self.positions.instance_count()
    }

    pub fn bind(&self, program: &Program) {
        program.use_instance_attribute("copy_position", &self.positions);
        program.use_instance_attribute("copy_rotation", &self.rotations);
        program.use_instance_attribute("copy_scale", &self.scales);
        if program.requires_attribute("copy_tint") {
            program.use_instance_attribute("copy_tint", &self.tints);
        }
    }
}
