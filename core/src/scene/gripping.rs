//! Grips on a scene's things and on its other characters.

use super::proxy::{owner, shape_id};
use super::{CharacterId, Scene, Target};
use crate::{Error, Grip};

impl Scene {
    /// Makes a character hold on to an obstacle, a loose body or another character's body, from the next step on. Two
    /// characters pull on each other, and either can [let go](crate::Character::let_go). It replaces any grip that the
    /// bodies have.
    ///
    /// # Errors
    /// As [`Character::grip`](crate::Character::grip), and if a character is not in the scene or would hold itself.
    pub fn grip(&mut self, id: CharacterId, grip: Grip, target: Target) -> Result<(), Error> {
        let missing = || Error::invalid("a grip", "it needs two different characters of this scene");
        let place = self.place_of(id).ok_or_else(missing)?;
        let (thing, is_mutual) = match target {
            Target::Obstacle(obstacle) => (obstacle.0, false),
            Target::LooseBody(body) => (body.0, false),
            Target::Character { id: other, bone } => {
                let own = shape_id(id, self.characters[place].state.grip_body(&grip)?, 0);
                let state = &mut self.character_mut(other).filter(|_| other != id).ok_or_else(missing)?.state;
                let back = Grip { bone, point: grip.to, to: grip.point, ..grip };
                state.grip(&back, Some(own), true)?;
                (shape_id(other, state.grip_body(&back)?, 0), true)
            }
        };
        self.characters[place].state.grip(&grip, Some(thing), is_mutual)
    }

    /// Breaks each grip whose other character has let go.
    pub(super) fn match_grips(&mut self) {
        for place in 0..self.characters.len() {
            for index in 0..self.characters[place].state.grips.len() {
                let (grip, id) = (&self.characters[place].state.grips[index], self.characters[place].id());
                let own = Some(shape_id(id, grip.body, 0));
                let holds_on = |(other, body)| {
                    self.character(other)
                        .is_some_and(|it| it.state.grips.iter().any(|it| it.body == body && it.thing == own))
                };
                if grip.is_mutual && !grip.thing.and_then(owner).is_some_and(holds_on) {
                    self.characters[place].state.grips[index].breaks_at = 0.0;
                }
            }
        }
    }
}
