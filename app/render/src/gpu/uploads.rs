//! What has been sent to the driver, kept for as long as its source lives.

use super::attributes::{Attribute, per_copy, per_vertex};
use crate::{Geometry, Instance};
use smart_default::SmartDefault;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use three_d::{Context, ElementBuffer};

/// The weak reference keeps the source's address from being used again.
type Entry<Source, Uploaded> = (Weak<Source>, Rc<Uploaded>);

#[derive(SmartDefault)]
pub(super) struct Uploads<Source, Uploaded>(RefCell<HashMap<*const Source, Entry<Source, Uploaded>>>);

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
    pub attributes: Vec<Attribute>,
    pub indices: ElementBuffer<u32>,
}

impl Triangles {
    pub fn new(gl: &Context, geometry: &Geometry) -> Self {
        let attributes = vec![
            per_vertex(gl, "position", &geometry.positions),
            per_vertex(gl, "normal", &geometry.normals),
            per_vertex(gl, "color", &geometry.colors),
        ];
        Self { attributes, indices: ElementBuffer::new_with_data(gl, &geometry.indices) }
    }
}

/// What `surface.vert` reads of each copy.
pub(super) fn copies(gl: &Context, list: &[Instance]) -> [Attribute; 4] {
    [
        per_copy(gl, "copy_position", &Vec::from_iter(list.iter().map(|it| it.position.to_array()))),
        per_copy(gl, "copy_rotation", &Vec::from_iter(list.iter().map(|it| it.rotation.to_array()))),
        per_copy(gl, "copy_scale", &Vec::from_iter(list.iter().map(|it| it.scale.to_array()))),
        per_copy(gl, "copy_tint", &Vec::from_iter(list.iter().map(|it| it.tint))),
    ]
}
