//! A grid of tunings around the present one, to choose from by eye.

use super::Scope;
use super::knobs::Knobs;
use super::start::Start;
use crate::model::error::invalid;
use crate::{Document, Error};
use tonus_core::authoring::{Channel, TuningFile};

/// One direction of the grid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Axis {
    pub channel: Channel,
    /// The factor between neighbours, above 1. A channel that runs from 0 to 1 is moved by a like amount.
    pub step: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Variation {
    /// Across and down: -1 is less, 0 as it is, and 1 more.
    pub place: [i8; 2],
    /// Across and down: the channel's mean over the bodies that vary.
    pub means: [f32; 2],
    pub tuning: TuningFile,
}

/// Three rows of three, with the present values in the middle. Locks and symmetry hold as they do in a search.
pub fn variations(document: &Document, scope: &Scope, axes: [Axis; 2]) -> Result<Vec<Variation>, Error> {
    let start = Start::new(document, scope)?;
    let knobs = Knobs::levels(&start, &axes.map(|axis| axis.channel))?;
    let free = axes.map(|axis| start.free_bodies(axis.channel));
    if let Some((axis, _)) = axes.iter().zip(&free).find(|(_, bodies)| bodies.is_empty()) {
        let reason = "it is locked on all these bodies. Unlock it, or vary another channel";
        return Err(invalid(axis.channel.spec().label, reason).into());
    }
    let variation = |place: [i8; 2]| {
        let tuning = knobs.turned(
            &[0, 1].map(|axis| f64::from(place[axis]) * f64::from(libm::logf(axes[axis].step.max(1.0)))),
        );
        let means = [0, 1].map(|axis| {
            let value = |&body: &usize| start.value_in(&tuning, body, axes[axis].channel);
            free[axis].iter().map(value).sum::<f32>() / free[axis].len() as f32
        });
        Variation { place, means, tuning }
    };
    Ok((-1..=1).flat_map(|down| (-1..=1).map(move |across| [across, down])).map(variation).collect())
}
