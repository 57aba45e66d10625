//! The heat map's colours.

/// sRGB stops from violet through teal to yellow. Lightness rises all the way, so the order reads with any
/// colour vision.
pub(crate) const HEAT_STOPS: [[u8; 3]; 5] =
    [[78, 36, 118], [59, 92, 160], [33, 150, 148], [104, 202, 98], [250, 230, 60]];

/// The sRGB colour of a heat from 0 to 1, as the mesh shows it.
pub fn heat_color(heat: f32) -> [u8; 3] {
    let place = heat.clamp(0.0, 1.0) * (HEAT_STOPS.len() - 1) as f32;
    let below = (place as usize).min(HEAT_STOPS.len() - 2);
    let share = place - below as f32;
    std::array::from_fn(|part| {
        let (from, to) = (f32::from(HEAT_STOPS[below][part]), f32::from(HEAT_STOPS[below + 1][part]));
        (from + (to - from) * share).round() as u8
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_heat_is_always_lighter() {
        let luma = |step: u8| {
            let [red, green, blue] = heat_color(f32::from(step) / 20.0).map(f32::from);
            0.2126 * red + 0.7152 * green + 0.0722 * blue
        };
        assert!((0..20).all(|step| luma(step) < luma(step + 1)));
    }
}
