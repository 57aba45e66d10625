//! The plain numbers of the C API, in the game's own axes and unit.

/// A point or a direction.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TonusVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TonusQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Scale, then rotation, then position. A place in the world ignores its scale.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TonusTransform {
    pub position: TonusVec3,
    pub rotation: TonusQuat,
    pub scale: TonusVec3,
}

impl From<TonusVec3> for [f32; 3] {
    fn from(TonusVec3 { x, y, z }: TonusVec3) -> Self {
        [x, y, z]
    }
}

impl From<[f32; 3]> for TonusVec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}
