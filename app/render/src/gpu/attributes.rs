//! Buffers on the GPU, under the names that vertex shaders read them by.

use three_d::{BufferDataType, Context, InstanceBuffer, Program, VertexBuffer};

/// Gives a buffer to a program, under a name.
type Bind = dyn Fn(&Program, &str);

/// A buffer of any type.
pub(super) struct Attribute(&'static str, Box<Bind>);

pub(super) fn per_vertex(
    gl: &Context,
    name: &'static str,
    data: &[impl BufferDataType + 'static],
) -> Attribute {
    let buffer = VertexBuffer::new_with_data(gl, data);
    Attribute(name, Box::new(move |program, name| program.use_vertex_attribute(name, &buffer)))
}

pub(super) fn per_copy(
    gl: &Context,
    name: &'static str,
    data: &[impl BufferDataType + 'static],
) -> Attribute {
    let buffer = InstanceBuffer::new_with_data(gl, data);
    Attribute(name, Box::new(move |program, name| program.use_instance_attribute(name, &buffer)))
}

/// A driver drops the attributes that a program does not read, and naming one of those is an error.
pub(super) fn bind(program: &Program, attributes: &[Attribute]) {
    for Attribute(name, bind) in attributes.iter().filter(|it| program.requires_attribute(it.0)) {
        bind(program, name);
    }
}
