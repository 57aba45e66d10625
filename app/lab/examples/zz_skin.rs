use tonus_lab::{take::*, *};
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let doc = Document::open(a[1].as_ref()).unwrap();
    for c in a[2].split(',') {
        let mut s = String::new();
        for e in [0.0, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0] {
            let r = TakeRequest {
                profile: Some("limp".into()),
                scenario: Some("drop".into()),
                clip: Some(c.into()),
                assignments: vec![format!("all.restitution={e}").parse().unwrap()],
                ..Default::default()
            };
            let t = Take::simulate(Shot::new(&doc, &r).unwrap()).unwrap();
            let mut f = Frame::default();
            let (mut low, mut rise) = (9f32, 0f32);
            let m: f32 = t.binding.bodies.iter().map(|b| b.mass).sum();
            for time in t.frame_times() {
                t.frame(time, &mut f);
                let d = f.detail();
                let y: f32 = t
                    .binding
                    .bodies
                    .iter()
                    .zip(d.bodies)
                    .map(|(b, f)| f.point(b.center).y * b.mass / m)
                    .sum();
                low = low.min(y);
                rise = rise.max(y - low);
            }
            s += &format!("  {e}: {:.0} ({:.1})", rise * 100., t.metrics().jitter_mps * 100.);
        }
        println!("{c}{s}");
    }
}
