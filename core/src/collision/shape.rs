//! The shape of a thing in a survey.

use rapier3d::parry::shape::{Capsule, Cuboid, HalfSpace, Shape, SharedShape, TypedShape};

/// The common ones are copied. Threads that counted references to one floor or one ragdoll would wait for each other.
#[derive(Debug, Clone)]
pub(crate) enum ThingShape {
    Capsule(Capsule),
    Cuboid(Cuboid),
    HalfSpace(HalfSpace),
    Shared(SharedShape),
}

impl From<&SharedShape> for ThingShape {
    #[inline]
    fn from(shape: &SharedShape) -> Self {
        match shape.as_typed_shape() {
            TypedShape::Capsule(it) => Self::Capsule(*it),
            TypedShape::Cuboid(it) => Self::Cuboid(*it),
            TypedShape::HalfSpace(it) => Self::HalfSpace(*it),
            _ => Self::Shared(shape.clone()),
        }
    }
}

impl ThingShape {
    pub fn shared(&self) -> SharedShape {
        match self {
            Self::Shared(shape) => shape.clone(),
            copied => SharedShape(copied.clone_dyn().into()),
        }
    }
}

impl std::ops::Deref for ThingShape {
    type Target = dyn Shape;

    #[inline]
    fn deref(&self) -> &dyn Shape {
        match self {
            Self::Capsule(it) => it,
            Self::Cuboid(it) => it,
            Self::HalfSpace(it) => it,
            Self::Shared(it) => &**it,
        }
    }
}
