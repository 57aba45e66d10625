//! Clips that take a joint past its limit.

use super::Setup;
use crate::anatomy::mirror_bodies;
use crate::bodies::limits::{Stop, angles};
use crate::lint::Rule;
use crate::lint::finding::Reading;
use crate::lint::remedies::Remedy;
use crate::take::body_words;
use tonus_core::authoring::Limit;

/// Degrees of swing past which a joint's twist means nothing.
const TWIST_LOST_DEG: f32 = 110.0;
const STOPS: [Stop; 3] = [Stop::Swing, Stop::LeastTwist, Stop::GreatestTwist];

/// The degrees by which a turn passes each of [`STOPS`].
fn excesses(limit: &Limit, turn: glam::Quat) -> [f32; 3] {
    let [swing, twist] = angles(limit, turn);
    let twist = if swing < TWIST_LOST_DEG { twist } else { limit.twist[0] };
    [swing - limit.swing, limit.twist[0] - twist, twist - limit.twist[1]].map(|excess| excess.max(0.0))
}

impl Setup<'_> {
    pub(super) fn clip_limit(&self, body: usize) -> Option<Reading> {
        let limit = self.body(body).limit.filter(|_| body > 0)?;
        let poses = self.reference.poses().iter();
        let worst =
            poses.map(|pose| (pose, excesses(&limit, pose.turns[body]).into_iter().fold(0.0, f32::max)));
        let (pose, excess) = worst.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let case = self.reference.case_of(pose);
        let reading = self.reading(Rule::ClipLimit, body, excess, || {
            let (joint, clip) = (body_words(self.ragdoll, body).1, case.clip.as_deref().unwrap_or_default());
            let message = format!(
                "\"{clip}\" takes the {joint} {excess:.0}° past its limit. The limit gives way to the keyframes, but turns the joint back if the character goes limp there."
            );
            (message, self.refits(body).into_iter().skip(2).chain(self.widening(body)).collect())
        });
        Some(reading.amended(|finding| (finding.case, finding.time) = (Some(case), Some(pose.time))))
    }

    /// Opens the limit as far as the clips go, and the other side's as much, if the user has left that alone.
    fn widening(&self, body: usize) -> Option<Remedy> {
        let limit = self.body(body).limit?;
        let turns = self.reference.poses().iter().map(|pose| excesses(&limit, pose.turns[body]));
        let [swing, least, most] =
            turns.fold([0.0_f32; 3], |most, it| [0, 1, 2].map(|stop| most[stop].max(it[stop].ceil())));
        let widened = |body: usize, by: [f32; 3]| {
            let mut limit = self.body(body).limit?;
            STOPS.into_iter().zip(by).for_each(|(stop, by)| {
                let degrees = stop.degrees(&limit) + by;
                stop.set(&mut limit, degrees);
            });
            Some((body, limit))
        };
        let opposite = Some(mirror_bodies(self.ragdoll)[body])
            .filter(|&it| it != body && !self.edits(it)[2] && !self.edits(body)[2]);
        let mirrored = opposite.and_then(|opposite| widened(opposite, [swing, -most, least]));
        let limits = [widened(body, [swing, -least, most]), mirrored].into_iter().flatten();
        let limits: Vec<(String, Limit)> =
            limits.map(|(body, limit)| (self.body(body).bone.clone(), limit)).collect();
        let sides = if limits.len() > 1 { ", on both sides" } else { "" };
        let action =
            format!("Widen the {}'s limit to hold the clips{sides}", body_words(self.ragdoll, body).1);
        Some(Remedy::new(action, move |project| {
            for (bone, limit) in &limits {
                crate::bodies::on(&mut project.tuning.ragdoll, bone)
                    .into_iter()
                    .for_each(|body| body.limit = Some(*limit));
            }
        }))
    }
}
