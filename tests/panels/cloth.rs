//! The Cloth tab, and the brush on a cloth.

use super::bench::Bench;
use eframe::egui::{Key, Role, vec2};
use egui_kittest::kittest::Queryable;
use tonus_lab::edit::cloth::{Cut, Paint, Sheet};
use tonus_lab::model::cloth::sheets;

fn cape(bench: &Bench) -> Sheet {
    sheets(bench.tuning()).unwrap().remove(0)
}

#[test]
fn a_cape_is_added_cut_painted_and_undone() {
    let mut bench = Bench::new();
    ["idle", "Ragdoll workspace", "Cloth tab", "New cloth"].into_iter().for_each(|label| bench.click(label));
    bench.set("Length", "1.3");
    bench.set("Weight", "1.5");
    let (before, profiles) = (cape(&bench), bench.tuning().profiles.clone());
    assert_eq!((Cut::of(&before).unwrap().length, before.weight), (1.3, 1.5));

    [Key::Num1, Key::F].into_iter().for_each(|key| bench.press(key));
    bench.click("Stiffening");
    let pane = bench.harness.get_by_role_and_label(Role::Canvas, "Simulation").rect();
    bench.drag(&[-0.2, 0.0, 0.2].map(|right| pane.center() + vec2(right, 0.0) * pane.height()));
    let values = Paint::Stiffening.values(&cape(&bench));
    assert!(values.contains(&0.1) && values.contains(&0.0), "{values:?}");
    assert_eq!(bench.tuning().profiles, profiles);
    bench.command(Key::Z);
    assert_eq!(cape(&bench), before);

    bench.click("Flag");
    assert!(cape(&bench).name == "flag" && cape(&bench).pole.is_some());
    bench.click("Delete cloth");
    assert!(bench.tuning().extensions.is_empty());
}
