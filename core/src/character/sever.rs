//! Severing a limb, and drawing the pieces.

use super::Character;
use crate::binding::Binding;
use crate::buffers::Buffer;
use crate::math::from_affine;
use crate::{Drawn, Error, Transform};
use glam::Affine3A;

/// What the bones outside a piece are scaled by. At 0 their normals would not be numbers.
const COLLAPSED_SCALE: f32 = 1e-4;

impl<Host> Character<Host> {
    /// Cuts the joint above the body that moves `bone`, for good. The limb falls free and limp, and the rest
    /// carries on. From then on, draw the mesh once for each of [`Drawn::pieces`].
    ///
    /// # Errors
    /// If no body moves the bone, or the root body does.
    pub fn sever(&mut self, bone: usize) -> Result<(), Error> {
        let state = &mut self.state;
        let cut = state.binding.body_of(bone).filter(|&body| body > 0).ok_or_else(|| {
            Error::invalid("severing", "it needs a bone that is moved by a body other than the root")
        })?;
        state.bodies[cut].cut = true;
        for (body, severed) in state.mixer.severed.iter_mut().enumerate() {
            *severed |= state.binding.chain(body).any(|above| above == cut);
        }
        state.mixer.stale = true;
        Ok(())
    }

    /// Every bone's transform in the world, with scale, for skinning one of [`Drawn::pieces`]. The bones of other
    /// pieces are shrunk into the cuts, which closes the stumps and leaves no skin stretched between them.
    pub fn draw_piece(&self, drawn: &Drawn, piece: usize, bones: &mut Vec<Transform>) {
        bones.refill(piece_bones(self.state.binding.whole(), drawn, piece).map(|bone| from_affine(&bone)));
    }
}

impl Drawn {
    /// The pieces that the character is in: 0 for the one with its root, then a number for each severed limb.
    pub fn pieces(&self) -> impl Iterator<Item = usize> {
        let whole = (!self.local().is_empty()).then_some(0);
        whole.into_iter().chain((1..self.states.len()).filter(|&body| self.states[body].cut))
    }
}

/// The matrices of [`Character::draw_piece`]. There are none if `drawn` is not this character's.
pub fn piece_bones(binding: &Binding, drawn: &Drawn, piece: usize) -> impl Iterator<Item = Affine3A> {
    let is_whole = drawn.states.is_empty() && piece == 0;
    let fits = drawn.local().len() == binding.skeleton.bone_count()
        && (is_whole || drawn.states.len() == binding.bodies.len() && piece < binding.bodies.len());
    (0..drawn.local().len()).filter(move |_| fits).map(move |bone| {
        let matrix = &drawn.world_from_bone(bone);
        let is_cut = |&body: &usize| body == 0 || drawn.states.get(body).is_some_and(|state| state.cut);
        let cuts = binding.chain(binding.body_of(bone).unwrap_or(0)).filter(is_cut);
        let below = cuts.take_while(|&cut| cut != piece).last();
        let place = match below.map(|cut| (cut, binding.bodies[cut].parent)) {
            None => return *matrix,
            Some((cut, Some(parent))) => drawn.bodies[parent]
                .point((drawn.keyed_bodies[parent].inverse() * drawn.keyed_bodies[cut]).position),
            Some((_, None)) => drawn.bodies[piece].position,
        };
        Affine3A { matrix3: matrix.matrix3 * COLLAPSED_SCALE, translation: place.into() }
    })
}
