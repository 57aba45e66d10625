//! Fracture and debris, with no character.

mod breaking;
mod cutting;
mod yard;
