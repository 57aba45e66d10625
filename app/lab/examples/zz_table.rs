use tonus_lab::{take::*, *};
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let mut doc = Document::open(a[1].as_ref()).unwrap();
    if let Ok(h) = std::env::var("HZ") {
        doc.project.tuning.world.step_hz = h.parse().unwrap();
    }
    let clips: Vec<String> = if a[4] == "*" {
        doc.library.motions.iter().map(|m| m.name().to_string()).collect()
    } else if a[4] == "6" {
        "Idle_Loop,Walk_Loop,Sprint_Loop,Punch_Cross,Sword_Attack,Dance_Loop"
            .split(',')
            .map(String::from)
            .collect()
    } else {
        a[4].split(',').map(String::from).collect()
    };
    let quiet: f32 = std::env::var("Q").ok().map_or(-1.0, |q| q.parse().unwrap());
    for sc in a[2].split(',') {
        for p in a[3].split(',') {
            let mut sum = 0.0;
            for c in &clips {
                let r = TakeRequest {
                    scenario: Some(sc.into()),
                    profile: Some(p.into()),
                    clip: if c == "-" { None } else { Some(c.clone()) },
                    assignments: a[5..].iter().map(|s| s.parse().unwrap()).collect(),
                    ..Default::default()
                };
                let t = Take::simulate(Shot::new(&doc, &r).unwrap()).unwrap();
                let m = t.metrics();
                sum += m.tracking_deg;
                let mut f = Frame::default();
                let (mut peak, mut lift, mut rest) = (0f32, 0f32, 0.0);
                let mut prev: Vec<glam::Vec3> = vec![];
                for time in t.frame_times() {
                    t.frame(time, &mut f);
                    peak = f.deviations().fold(peak, f32::max);
                    let d = f.detail();
                    lift = lift.max(d.bodies[0].position.distance(d.ghost_bodies[0].position));
                    let now: Vec<_> = d.bodies.iter().map(|b| b.position).collect();
                    if now.iter().zip(&prev).any(|(a, b)| a.distance(*b) * 60.0 > 0.01) {
                        rest = time
                    }
                    prev = now;
                }
                let mut pos: Vec<Vec<glam::Vec3>> = vec![];
                let mut gpen = 0f32;
                let mut skin = 0f32;
                for (k, time) in t.frame_times().enumerate() {
                    t.frame(time, &mut f);
                    let d = f.detail();
                    pos.push(
                        d.bodies.iter().zip(&t.binding.bodies).map(|(f, b)| f.point(b.center)).collect(),
                    );
                    for w in &t.shot.scenario.statics {
                        let fr = w.frame();
                        let n = fr.rotation * glam::Vec3::NEG_Z;
                        let o = n.dot(fr.position) + w.half[2];
                        for (b, g) in t.binding.bodies.iter().zip(d.ghost_bodies) {
                            gpen = gpen.max(o - n.dot(b.deepest_point(g, n)));
                        }
                        if k % 3 == 0 {
                            for m in &doc.library.rig.meshes {
                                for p in m.skinned_positions(d.bones) {
                                    skin = skin.max(o - n.dot(p));
                                }
                            }
                        }
                    }
                }
                let (mut buzz, mut vmax) = (0, 0f32);
                for b in 0..pos[0].len() {
                    let acc: Vec<glam::Vec3> =
                        pos.windows(3).map(|w| w[0][b] + w[2][b] - 2.0 * w[1][b]).collect();
                    buzz += acc
                        .windows(4)
                        .filter(|w| {
                            w.windows(2).all(|p| p[0].dot(p[1]) < -0.002 * 0.002 * t.binding.size.powi(2))
                        })
                        .count();
                    vmax = pos.windows(2).map(|w| w[0][b].distance(w[1][b]) * 60.0).fold(vmax, f32::max);
                }
                let mut extra = format!("buzz {buzz:3} vmax {vmax:4.1} ");
                if gpen > 0.0 {
                    extra += &format!("ghost {:.0} skin {:.1} ", gpen * 100., skin * 100.);
                }
                if let Some(c) = t.control().unwrap() {
                    let r = t.recoil().unwrap();
                    let tu = t.turns_from(&c);
                    let pk = |role: &str| {
                        let b = t
                            .binding
                            .body_of(if role == "spine" {
                                doc.library.rig.skeleton.find("chest").unwrap_or(0)
                            } else {
                                t.shot.bone(role).unwrap_or(0)
                            })
                            .unwrap_or(0);
                        let (k, v) = tu
                            .iter()
                            .map(|x| x[b].length())
                            .enumerate()
                            .max_by(|a, b| a.1.total_cmp(&b.1))
                            .unwrap();
                        format!("{role} {v:.1}@{:.2}", k as f32 / 60.0 - 1.0)
                    };
                    extra += &format!(
                        "PEAK {:.1} rec {:.2} over {:.2} {} {} ",
                        r.peak_deg,
                        r.recover_s,
                        r.overshoot,
                        pk("chest")
                            + " "
                            + &pk(if doc.library.rig.skeleton.find("DEF-spine.002").is_some() {
                                "DEF-spine.002"
                            } else {
                                "spine"
                            }),
                        pk("head")
                    );
                }
                let ev: Vec<String> = t
                    .events()
                    .filter(|e| !matches!(e.1, tonus_core::Event::Contact(_)))
                    .map(|e| format!("{:.2}:{:?}", e.0, e.1))
                    .take(3)
                    .collect();
                if m.tracking_deg > quiet || m.worst_bone_deg > 3.0 * quiet {
                    println!(
                        "{sc:6}{p:8}{c:20.20} trk {:5.2} worst {:5.2} {:14.14} peak {peak:5.1} hips {:5.1} pen {:4.1} str {:4.1} slide {:4.1} jit {:6.2} rest {rest:4.2} us {:4.0} {extra}{}",
                        m.tracking_deg,
                        m.worst_bone_deg,
                        m.worst_bone,
                        lift * 100.,
                        m.penetration_m * 100.,
                        m.stretch_m * 100.,
                        m.foot_slide_m * 100.,
                        m.jitter_mps * 100.,
                        t.step_us,
                        ev.join(" ")
                    );
                }
            }
            println!("  mean {:.2}", sum / clips.len() as f32);
        }
    }
}
