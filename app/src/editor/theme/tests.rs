use super::light::twin;
use super::*;
use eframe::egui::Rgba;
use glam::{Mat3, Vec3};

fn linear(color: Color32) -> Vec3 {
    Vec3::from_slice(&Rgba::from(color).to_array())
}

fn luminance(linear: Vec3) -> f32 {
    linear.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

#[test]
fn text_has_the_contrast_that_wcag_asks_for_in_both_themes() {
    let on_panels = [STRONG, TEXT, WEAK, ACCENT, GHOST, WARNING, ERROR]
        .into_iter()
        .flat_map(|text| [PANEL, WELL, POPUP].map(|ground| [text, ground]));
    for pair in
        on_panels.chain([[STRONG, ACCENT_FILL], [TEXT, ACCENT_FILL], [TEXT, RAISED], [STRONG, HOVERED]])
    {
        for colors in [pair, pair.map(twin)] {
            let [text, ground] = colors.map(|color| luminance(linear(color)) + 0.05);
            assert!((text / ground).max(ground / text) >= 4.5, "{colors:?}");
        }
    }
}

#[test]
fn a_faded_colour_has_a_twin_as_faded_and_the_heat_map_has_none() {
    assert_eq!(twin(GHOST.gamma_multiply_u8(90)), twin(GHOST).gamma_multiply_u8(90));
    assert_ne!(twin(GHOST), GHOST);
    for step in 0..=100_u8 {
        let [red, green, blue] = tonus_render::heat_color(f32::from(step) / 100.0);
        assert_eq!(twin(Color32::from_rgb(red, green, blue)), Color32::from_rgb(red, green, blue));
    }
}

#[test]
fn each_tenth_of_the_heat_map_is_plainly_lighter_with_any_colour_vision() {
    // The dichromacy matrices of Machado, Oliveira and Fernandes (2009), by rows, on linear RGB.
    let visions = [
        ("usual", [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]),
        ("protanopia", [0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052]),
        ("deuteranopia", [0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969]),
        ("tritanopia", [1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304]),
    ];
    for (name, rows) in visions {
        let lightness = |tenth: u8| {
            let [red, green, blue] = tonus_render::heat_color(f32::from(tenth) / 10.0);
            let seen = Mat3::from_cols_array(&rows).transpose() * linear(Color32::from_rgb(red, green, blue));
            116.0 * luminance(seen.clamp(Vec3::ZERO, Vec3::ONE)).cbrt() - 16.0
        };
        // A difference of about 2 in CIE lightness can just be seen.
        let least = (0..10).map(|tenth| lightness(tenth + 1) - lightness(tenth)).fold(f32::MAX, f32::min);
        assert!(least > 4.0, "{name}: {least}");
    }
}
