//! Equipment, and what is seen staying out of walls.

use super::*;
use rayon::prelude::*;
use serde_json::json;
use tonus::drawing::{Layer, Marks, Models};
use tonus_core::Event;
use tonus_lab::edit::equipment::{self, MeshKind};

/// The deepest vertex in the take's wall, by skinning every mesh.
fn deepest_vertex(take: &Take) -> f32 {
    let wall = &take.shot.objects.statics[0];
    let (inward, half) = (wall.frame().inverse(), Vec3::from(wall.half));
    let depths = per_frame(take, |frame| {
        let points =
            take.shot.library.rig.meshes.iter().flat_map(|mesh| mesh.skinned_positions(frame.detail().bones));
        points.map(|point| half.z - inward.point(point).z.abs()).fold(0.0, f32::max)
    });
    depths.into_iter().fold(0.0, f32::max)
}

fn assert_stays_out(document: &Document, words: &[&str], most: f32) {
    let clips = document.library.motions.iter().map(|it| it.name());
    let clips = Vec::from_iter(clips.filter(|clip| words.iter().any(|word| clip.contains(word))));
    assert!(clips.len() >= words.len());
    let deepest = clips.into_par_iter().map(|clip| {
        let take = take(document, "wall", clip, "natural", &[]);
        let depth = deepest_vertex(&take);
        assert!(depth < most && take.metrics().penetration_m > depth - 1e-3, "{clip}: {depth} m");
        // Only hips that are keyed into the wall make it give up, and no weapon does.
        let hips = per_frame(&take, |frame| frame.detail().ghost_bodies[0].position.with_y(0.0));
        let travels = hips.iter().any(|it| it.distance(hips[0]) > 0.3 * take.binding.size);
        assert!(travels || take.events().all(|(_, it)| *it != Event::GaveUp), "{clip}");
        depth
    });
    println!("{} m", deepest.reduce(|| 0.0, f32::max));
}

#[test]
fn no_vertex_of_the_mannequin_or_of_its_sword_enters_a_wall_by_a_centimetre() {
    assert_stays_out(&mannequin(), &["punch", "swing", "death"], 0.01);
    assert_stays_out(&soldier(), &["swing"], 0.01);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn nor_does_one_of_a_real_rig() {
    assert_stays_out(&ual(), &["Punch", "Sword_Attack", "Death"], 0.01);
    let knight = Document::open(&real_rig("gltf/kaykit_knight.glb")).unwrap();
    assert_eq!(equipment::carried(&knight.project.tuning).len(), 8);
    assert_stays_out(&knight, &["Attack", "Death"], 0.02);
}

#[test]
#[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
fn weapons_that_strike_a_wall_of_triangles_neither_stick_in_it_nor_throw_their_bearer() {
    let knight = Document::open(&real_rig("gltf/kaykit_knight.glb")).unwrap();
    let clips = knight.library.motions.iter().map(|motion| motion.name());
    let mut wrong = Vec::new();
    for clip in clips.filter(|name| name.contains("Attack") || name.contains("Death")) {
        let [solid, mesh] =
            ["wall", "mesh-wall"].map(|wall| take(&knight, wall, clip, "natural", &[]).metrics());
        if mesh.penetration_m > 0.02 || mesh.tracking_deg > solid.tracking_deg + 5.0 {
            wrong.push((clip, mesh.penetration_m, mesh.tracking_deg, solid.tracking_deg));
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn the_metric_counts_what_is_seen_and_nothing_else() {
    let mut document = soldier();
    let wall = take(&document, "wall", "swing", "natural", &[]).shot.objects.statics.clone();
    let request = add_scenario(&mut document, json!({"name": "own", "clip": "swing", "statics": wall}));
    let request = TakeRequest { assignments: vec!["all.influence=0".parse().unwrap()], ..request };
    let armed = simulate(&document, &request);
    assert!(deepest_vertex(&armed) > 0.2 && armed.metrics().penetration_m > deepest_vertex(&armed) - 1e-3);
    equipment::show(&mut document, "Blade", false).unwrap();
    assert!(simulate(&document, &request).metrics().penetration_m < armed.metrics().penetration_m - 0.1);
}

#[test]
fn a_new_project_finds_weapons_and_neither_cloth_nor_flesh() {
    let kinds = |document: &Document| {
        Vec::from_iter(
            equipment::list(document).into_iter().filter(|it| it.kind != MeshKind::Body).map(|it| it.name),
        )
    };
    assert_eq!(kinds(&soldier()), ["Blade", "Buckler"]);
    assert!(
        soldier()
            .project
            .tuning
            .equipment
            .iter()
            .all(|it| !it.stowed && !it.drops_on_death && it.drops_at.is_none())
    );
    assert_eq!(kinds(&mannequin()), [""; 0]);
}

#[test]
fn a_dropped_sword_falls_to_the_floor_is_drawn_there_and_bakes_there() {
    let (mut document, folder) = (soldier(), tempfile::tempdir().unwrap());
    let cues = json!([{"time": 0.2, "action": {"drop": {"item": "Blade"}}}]);
    let request = add_scenario(
        &mut document,
        json!({"name": "own", "clip": "idle", "length": {"seconds": 2}, "cues": cues}),
    );
    let drawable = Models::default().drawable(simulate(&document, &request));
    let [before, after] = [0.1, 2.0]
        .map(|time| drawable.moment(time).scene(Layer::Simulation, Marks::default(), &[]).characters);
    assert_eq!(
        [before.len(), before[0].posed.hidden.len(), after.len(), after[0].posed.hidden.len()],
        [1, 0, 2, 1]
    );
    let drawn: Vec<Vec3> = after[1].posed.outline().collect();
    assert!(drawn.iter().all(|point| (-0.01..0.08).contains(&point.y)), "{drawn:?}");

    document.save(&folder.path().join("a.tonus")).unwrap();
    succeed(folder.path(), "bake a.tonus --scenario own -o b.glb");
    let baked = tonus_formats::load(&folder.path().join("b.glb")).unwrap();
    let mut pose = baked.skeleton.rest_pose().to_vec();
    baked.clips.iter().find(|clip| clip.name() == "idle_own").unwrap().sample(2.0, &mut pose);
    let bones = tonus_core::authoring::world_from_bones(&baked.skeleton, &pose, &Transform::IDENTITY);
    let blade = baked.meshes.iter().find(|mesh| mesh.name == "Blade").unwrap().skinned_positions(&bones);
    assert!(blade.iter().all(|point| drawn.iter().any(|it| it.distance(*point) < 0.01)), "{blade:?}");
}

#[test]
fn a_second_hand_stays_on_its_point_through_a_hit() {
    let mut document = soldier();
    let item = equipment::item(&mut document.project.tuning, "Blade").unwrap();
    item.second_hand =
        Some(tonus_core::authoring::SecondHand { bone: "leftHand".into(), point: Some([0.0, 0.0, -0.1]) });
    let take = take(&document, "hit", "pistols", "natural", &[]);
    let hand = take.shot.ragdoll().find("leftHand").unwrap();
    let gaps = per_frame(&take, |frame| {
        let palm = frame.detail().bodies[hand].point(take.binding.bodies[hand].center);
        take.item_frame(0, frame.detail().bones).point(Vec3::NEG_Z * 0.1).distance(palm)
    });
    assert!(gaps.iter().all(|gap| *gap < 0.01), "{gaps:?}");
}

#[test]
fn a_script_adds_a_weapon_makes_sets_and_exports_them_and_a_lost_file_costs_nothing() {
    let folder = folder_with_mannequin();
    let (folder, axe) = (folder.path(), folder.path().join("axe.glb"));
    write_model(&axe, &[("head", cuboid([-0.02, -0.1, -0.05], [0.02, 0.7, 0.05]))]);
    succeed(folder, "equipment mannequin.tonus --add axe.glb --mass 2 --drops-at 1.5 --set armed");
    succeed(folder, "equipment mannequin.tonus --set bare --start-with bare");
    succeed(folder, "equipment mannequin.tonus visor --shown false");
    let export = || {
        succeed(folder, "export mannequin.tonus -o a.tuning.json");
        std::fs::read_to_string(folder.join("a.tuning.json")).unwrap()
    };
    let (text, tuning) = (export(), tonus_core::Tuning::from_json(&export()).unwrap());
    assert_eq!(
        Vec::from_iter(tuning.equipment_sets().chain(tuning.hidden_meshes())),
        ["armed", "bare", "visor"]
    );
    let item = &tonus_core::authoring::file(&tuning).equipment[0];
    assert_eq!((&*item.bone, item.mass, item.stowed, item.drops_at), ("rightHand", 2.0, true, Some(1.5)));
    for (line, cause) in [
        ("sword --shown false", "axe"),
        ("shell --kind equipment", "several bones"),
        ("axe --mass -1", "mass"),
        ("--add lost.glb", "lost.glb"),
        ("--start-with bow", "armed"),
    ] {
        let message = refusal(folder, &format!("equipment mannequin.tonus {line}"));
        assert!(message.contains(cause), "{line}: {message}");
    }
    std::fs::write(axe, "no model").unwrap();
    let listed = tonus(folder, ["equipment", "mannequin.tonus"]);
    assert!(listed.status.success() && String::from_utf8_lossy(&listed.stderr).contains("axe.glb"));
    assert_eq!(export(), text);
}

#[test]
fn a_limp_profile_drops_what_death_drops_even_before_the_take_begins() {
    let mut document = soldier();
    document.project.tuning.equipment[0].drops_on_death = true;
    for (profile, loose) in [("natural", 0), ("limp", 1)] {
        let take = simulate(
            &document,
            &TakeRequest { seconds: Some(0.2), ..request("floor", "idle", profile, &[]) },
        );
        let counts =
            per_frame(&take, |frame| [take.present_props(0.0, frame).count(), take.carried(0.0).count()]);
        assert_eq!(counts[0], [loose, 2 - loose], "{profile}");
    }
}
