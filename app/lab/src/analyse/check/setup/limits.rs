//! Limits that were narrowed until the clips no longer fit. A clip that passes a fitted limit is harmless, because
//! limits give way to the keyframes.

use super::Setup;
use crate::analyse::causes::body_words;
use crate::analyse::check::finding::Reading;
use crate::edit::bodies::limits::angles;
use crate::model::rule::Rule;
use tonus_core::authoring::Limit;

/// Degrees of swing past which a joint's twist means nothing.
const TWIST_LOST_DEG: f32 = 110.0;

/// The degrees by which a turn passes a limit.
fn excess(limit: &Limit, turn: glam::Quat) -> f32 {
    let [swing, twist] = angles(limit, turn);
    let twist = if swing < TWIST_LOST_DEG { twist } else { limit.twist[0] };
    (swing - limit.swing).max(limit.twist[0] - twist).max(twist - limit.twist[1]).max(0.0)
}

impl Setup<'_> {
    pub(super) fn clip_limit(&self, body: usize) -> Option<Reading> {
        let limit = self.body(body).limit.filter(|_| body > 0 && self.edits(body)[2])?;
        let fitted = self.reference.fitted(&self.body(body).bone)?.limit?;
        let poses = self.reference.poses().iter();
        let worst =
            poses.map(|pose| (pose, excess(&limit, pose.turns[body]) - excess(&fitted, pose.turns[body])));
        let (pose, excess) = worst.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let case = self.reference.case_of(pose);
        let reading = self.reading(Rule::ClipLimit, body, excess.max(0.0), || {
            let (joint, clip) = (body_words(self.ragdoll, body).1, case.clip.as_deref().unwrap_or_default());
            let message = format!(
                "\"{clip}\" takes the {joint} {excess:.0}° further past your limit than past the fitted one. The limit gives way to the keyframes, but turns the joint back if the character goes limp there."
            );
            (message, self.refits(body).into_iter().skip(2).collect())
        });
        Some(reading.amended(|finding| (finding.case, finding.time) = (Some(case), Some(pose.time))))
    }
}
