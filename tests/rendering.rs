//! `tonus render`, with no display.

use crate::harness::{folder_with_mannequin, refusal, succeed};
use image::RgbImage;
use std::path::Path;

fn render(folder: &Path, options: &str) -> RgbImage {
    succeed(folder, &format!("render mannequin.tonus {options} -o picture.png"));
    image::open(folder.join("picture.png")).unwrap().into_rgb8()
}

/// The pixels of the ghost, and of the pale mannequin below the caption, in one of `columns` equal columns.
fn ghost_and_skin(picture: &RgbImage, column: u32, columns: u32) -> [usize; 2] {
    let pixels =
        picture.enumerate_pixels().filter(|(x, y, _)| x * columns / picture.width() == column && *y > 28);
    let colors: Vec<[i32; 3]> = pixels.map(|(_, _, pixel)| pixel.0.map(i32::from)).collect();
    let ghost = colors.iter().filter(|[red, _, blue]| red - blue > 60).count();
    [ghost, colors.iter().filter(|color| color.iter().all(|&part| part > 150)).count()]
}

#[test]
fn the_split_view_has_the_ghost_on_the_left_and_the_character_on_the_right() {
    let folder = folder_with_mannequin();
    let picture = render(folder.path(), "--clip run --time 0.3 --view split --size 400x240");
    assert_eq!(picture.dimensions(), (400, 240));
    let ([ghost, _], [stray_ghost, skin]) = (ghost_and_skin(&picture, 0, 2), ghost_and_skin(&picture, 1, 2));
    assert!(ghost > 2000 && skin > 1000 && stray_ghost == 0, "{ghost}, {skin}, {stray_ghost}");
}

#[test]
fn a_filmstrip_keeps_a_travelling_character_large_in_every_cell() {
    let folder = folder_with_mannequin();
    let picture = render(folder.path(), "--clip run --scenario speed-ramp --strip 3 --size 600x240");
    for cell in 0..3 {
        assert!(ghost_and_skin(&picture, cell, 3)[1] > 600, "cell {cell}");
    }
}

#[test]
fn a_time_outside_the_take_and_an_output_that_is_no_picture_are_refused() {
    let folder = folder_with_mannequin();
    for (options, cause) in [
        ("--time 99 -o p.png", "runs from 0 to"),
        ("--time NaN -o p.png", "runs from 0 to"),
        ("-o mannequin.glb", "must end in .png"),
        ("-o p.jpg", "must end in .png"),
        ("--size 0x10 -o p.png", "each side"),
        ("--strip 200 --size 64x64 -o p.png", "larger --size"),
    ] {
        let message = refusal(folder.path(), &format!("render mannequin.tonus --clip run {options}"));
        assert!(message.contains(cause), "{message}");
    }
    assert!(!folder.path().join("p.png").exists());
}
