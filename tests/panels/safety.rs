//! The history, autosave, and a project that changes on disk.

use super::bench::Bench;
use eframe::egui::{Key, vec2};
use tonus_core::authoring::Channel::{Friction, Restitution};
use tonus_lab::{Document, History, Project};

fn edited(mut bench: Bench, friction: &str) -> Bench {
    bench.press(Key::Escape);
    bench.set("Friction", friction);
    bench
}

fn drafts(bench: &Bench) -> usize {
    bench.path("home/recovery").read_dir().map_or(0, Iterator::count)
}

fn saved_friction(bench: &Bench, name: &str) -> f32 {
    Document::open(&bench.path(name)).unwrap().project.tuning.value(Some("natural"), "head", Friction)
}

#[test]
fn a_drag_is_one_line_of_the_history_and_a_click_goes_back_or_forward_to_a_line() {
    let mut bench = Bench::new();
    let opened = bench.state().document().project.clone();
    bench.control("Friction").scroll_to_me();
    bench.harness.run_steps(20);
    let bar = bench.number("Friction").rect().center();
    bench.drag(&[0.0, 10.0, 20.0, 30.0].map(|right| bar + vec2(right, 0.0)));
    let dragged = bench.natural("head", Friction);
    bench.set("Restitution", "0.5");
    bench.command(Key::H);
    bench.click("Opened");
    assert_eq!(bench.state().document().project, opened);
    bench.click("Set restitution");
    assert_eq!((bench.natural("head", Friction), bench.natural("head", Restitution)), (dragged, 0.5));
    bench.command(Key::Z);
    bench.command(Key::Z);
    assert_eq!(bench.state().document().project, opened);
}

#[test]
fn a_gesture_that_returns_to_its_start_leaves_no_step() {
    let mut history = History::new(crate::harness::mannequin());
    let lift = history.document().project.placement.lift;
    for offset in [0.1, 0.2, 0.0] {
        history.continue_gesture("Lift", |document| document.project.placement.lift = lift + offset);
    }
    assert!(history.steps().count() == 1 && !history.has_unsaved_edits());
}

#[test]
fn any_edits_undone_restore_the_project_byte_for_byte_and_redone_give_the_same_take() {
    use tonus_core::authoring::Channel;
    let file = std::path::Path::new("p.tonus");
    let hash =
        |document: &Document| crate::harness::take(document, "floor", "run", "natural", &[]).metrics().hash;
    for seed in 0..4 {
        let (mut random, mut history) =
            (fastrand::Rng::with_seed(seed), History::new(crate::harness::mannequin()));
        let mut texts = vec![history.document().project.to_json(file)];
        for _ in 0..30 {
            let (kind, share) = (random.u8(..6), random.f32());
            let channel = Channel::ALL[random.usize(..Channel::ALL.len())];
            let bodies = &history.document().project.tuning.ragdoll.bodies;
            let body = random.usize(..bodies.len());
            let (bone, other) = (bodies[body].bone.clone(), format!("profile {}", random.u8(..3)));
            let edit = |Document { project, .. }: &mut Document| match kind {
                0 => project.tuning.ragdoll.bodies[body].mass *= 0.5 + share,
                1 => drop(project.tuning.profiles.insert(other, project.tuning.profiles["natural"].clone())),
                2 => drop(project.tuning.profiles.remove(&other)),
                _ => {
                    let spec = channel.spec();
                    let value =
                        (spec.min + share * (spec.slider_max - spec.min)).round().clamp(spec.min, spec.max);
                    tonus_lab::model::profiles::values_mut(&mut project.tuning, Some("natural"))
                        .set(&bone, channel, value);
                }
            };
            if random.u8(..8) == 0 {
                history.undo();
            }
            let revision = history.revision();
            history.edit("Edit", edit);
            if history.revision() != revision {
                texts.truncate(history.position());
                texts.push(history.document().project.to_json(file));
            }
        }
        history.go_to(usize::MAX);
        let edited = hash(history.document());
        for (position, text) in texts.iter().enumerate().rev() {
            history.go_to(position);
            assert_eq!(&history.document().project.to_json(file), text, "seed {seed}");
        }
        assert_ne!(hash(history.document()), edited);
        history.go_to(usize::MAX);
        assert_eq!(hash(history.document()), edited, "seed {seed}");
    }
}

#[test]
fn a_sample_that_was_never_saved_comes_back_and_outlives_its_draft() {
    let mut bench = edited(Bench::at_home(), "1.25");
    bench.reopen();
    bench.click("Later");
    bench.run("recover");
    assert!(bench.shows(&format!("Recover your work on {}?", tonus::samples::SHOWCASE.name)));
    bench.click("Recover");
    // Killed again before any edit.
    bench.reopen();
    bench.click("Recover");
    assert!(bench.natural("head", Friction) == 1.25 && bench.shows("not saved"));
    bench.answer(Key::S, "work/hero.tonus");
    bench.reopen();
    assert!(drafts(&bench) == 0 && !bench.shows("Recover your work"));
    assert_eq!(saved_friction(&bench, "work/hero.tonus"), 1.25);
}

#[test]
fn only_the_work_of_an_editor_that_has_ended_is_offered_and_only_to_one_editor() {
    let mut first = edited(Bench::at_home(), "1.25");
    first.wait_until(|bench| drafts(bench) == 1);
    let mut second = first.beside();
    assert!(!second.shows("Recover your work"));
    second = edited(second, "0.25");
    first.reopen();
    assert!(!first.beside().shows("Recover your work"));
    first.click("Recover");
    second.reopen();
    second.click("Recover");
    assert_eq!([&first, &second].map(|bench| bench.natural("head", Friction)), [1.25, 0.25]);
}

#[test]
fn work_that_was_discarded_or_undone_is_not_offered() {
    let mut bench = edited(Bench::at_home(), "1.25");
    bench.command(Key::Z);
    bench.reopen();
    bench = edited(bench, "1.25");
    bench.command(Key::Q);
    bench.click("Discard");
    bench.reopen();
    assert_eq!(drafts(&bench), 0);
}

#[test]
fn a_damaged_draft_gets_a_message_and_is_kept_until_it_is_discarded() {
    let mut bench = edited(Bench::at_home(), "1.25");
    bench.reopen();
    let draft = bench.path("home/recovery").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(draft.join("draft.tonus"), "{").unwrap();
    bench.click("Recover");
    assert!(bench.shows("The unsaved work stays in"));
    bench.reopen();
    bench.click("Discard");
    assert_eq!(drafts(&bench), 0);
}

#[test]
fn a_project_that_changed_on_disk_is_reloaded_overwritten_or_saved_apart_as_the_user_says() {
    let mut bench = edited(Bench::at_home(), "1.25");
    bench.answer(Key::S, "hero.tonus");
    let file = bench.path("hero.tonus");
    let theirs = Project::read(&file).unwrap().to_json(&file).replace("1.25", "1.75");
    bench.set("Friction", "0.5");
    std::fs::write(&file, &theirs).unwrap();
    // A crash in between must not make the editor forget what it had read.
    bench.reopen();
    bench.click("Recover");
    bench.command(Key::S);
    assert!(bench.shows("hero.tonus has changed on disk"));
    bench.click("Reload");
    assert!(bench.natural("head", Friction) == 1.75 && !bench.shows("not saved"));

    bench.set("Friction", "0.5");
    std::fs::write(&file, theirs.clone() + "\n").unwrap();
    bench.command(Key::S);
    bench.click("Overwrite");
    assert_eq!(saved_friction(&bench, "hero.tonus"), 0.5);

    std::fs::write(&file, &theirs).unwrap();
    bench.command(Key::S);
    bench.click("Save as…");
    bench.enter_path("mine");
    assert_eq!(["hero.tonus", "mine.tonus"].map(|name| saved_friction(&bench, name)), [1.75, 0.5]);
}

#[test]
fn a_save_that_fails_part_way_leaves_the_old_file_whole_and_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("hero.tonus");
    std::fs::write(&file, "old").unwrap();
    let fill_the_disk = |out: &mut dyn std::io::Write| {
        out.write_all(&[0; 100_000]).and(Err(std::io::ErrorKind::StorageFull.into()))
    };
    assert!(tonus_lab::deliver::save::write_with(&file, fill_the_disk).is_err());
    assert_eq!(
        (std::fs::read(&file).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".into(), 1)
    );
}

#[test]
fn reopening_keeps_the_chosen_clip_and_scenario() {
    let mut bench = Bench::new();
    bench.answer(Key::S, "kept.tonus");
    for label in ["Choose a scenario", "thin-wall", "punch", "File"] {
        bench.click(label);
    }
    let shot = bench.state().take().unwrap().shot.clone();
    bench.click("Reopen");
    let again = &bench.state().take().unwrap().shot;
    assert!(!std::sync::Arc::ptr_eq(&shot, again));
    assert_eq!((again.scenario.name.as_str(), again.seconds), ("thin-wall", shot.seconds));
    assert_eq!(again.scenario.clip, shot.scenario.clip);
}
