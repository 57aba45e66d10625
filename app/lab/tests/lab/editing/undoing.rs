//! Any sequence of edits can be undone and redone exactly.

use super::{frame, mannequin, take};
use fastrand::Rng;
use glam::{Quat, Vec3};
use std::path::Path;
use tonus_core::authoring::Channel;
use tonus_lab::edit::bodies;
use tonus_lab::edit::bodies::limits::{self, Stop};
use tonus_lab::edit::fitting::ShapeKind;
use tonus_lab::edit::paint::{Brush, BrushMode, Canvas, Stroke};
use tonus_lab::edit::sliders::Slider;
use tonus_lab::model::block::Nudge;
use tonus_lab::model::profiles;
use tonus_lab::model::scenario::Addition;
use tonus_lab::take::Take;
use tonus_lab::{Document, History, Project};

const SEEDS: u64 = 6;
const EDITS: usize = 40;

fn pick<T: Clone>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())].clone()
}

fn nudge(random: &mut Rng) -> Nudge {
    let vector = Vec3::from_array([(); 3].map(|()| random.f32() - 0.5));
    let axis = pick(random, &Vec3::AXES);
    pick(
        random,
        &[
            Nudge::Move(vector * 0.2),
            Nudge::Turn(Quat::from_scaled_axis(vector)),
            Nudge::Grow(axis * vector * 0.4),
        ],
    )
}

/// `shown` is any take of the mannequin, for the places of its bodies.
fn edit_at_random(document: &mut Document, random: &mut Rng, shown: &Take) {
    let (before, frame) = (document.clone(), frame(shown, 0.0));
    let (tuning, skeleton) = (&before.project.tuning, &before.library.rig.skeleton);
    let body = random.usize(1..tuning.ragdoll.bodies.len());
    let (bone, project) = (&tuning.ragdoll.bodies[body].bone, &mut document.project);
    let profile = pick(random, &tuning.profiles.keys().collect::<Vec<_>>());
    let scenario = before.project.scenario_names()[0];
    match random.u8(..12) {
        0 => {
            let mode = pick(random, &[BrushMode::Set, BrushMode::Add, BrushMode::Smooth]);
            let (channel, value) = (pick(random, &Channel::ALL), 3.0 * random.f32());
            let brush = Brush {
                channel,
                mode,
                value,
                radius: 0.2,
                strength: 0.7,
                falloff: 0.5,
                mirror: random.bool(),
            };
            Stroke::begin(brush, tuning, Canvas::Profile(Some(profile.clone()))).dab(
                &mut project.tuning,
                frame.detail().bodies,
                Vec3::Y * 1.6 * random.f32(),
                None,
            );
        }
        1 => pick(random, &Slider::ALL).set(
            &mut project.tuning,
            Some(profile),
            &[0, body],
            random.f32(),
            &mut Default::default(),
        ),
        2 => project.set_group(&format!("at {bone}"), &[body]).unwrap(),
        3 if random.bool() => tonus_lab::edit::references::rename_profile(
            project,
            profile,
            &profiles::free_name(tuning, "renamed"),
        )
        .unwrap(),
        3 => _ = project.tuning.profiles.insert(profiles::free_name(tuning, "new"), Default::default()),
        4 | 5 => {
            let addition = pick(random, &Addition::all().concat());
            project
                .edit_scenario(scenario, |it| _ = it.add(addition, &before, Vec3::Y, 0.3 * random.f32()))
                .unwrap();
        }
        6 => {
            let edited = project.edit_scenario(scenario, |it| match pick(random, &it.items()) {
                item if random.u8(..4) == 0 => it.remove(item),
                item => _ = it.nudge(item, nudge(random), shown, &frame),
            });
            edited.unwrap();
        }
        kind => bodies::edit(document, |ragdoll, library| match kind {
            7 => bodies::nudge_shape(ragdoll, bone, nudge(random)),
            8 if random.bool() => bodies::mirror(ragdoll, bone, None),
            8 => bodies::refit(
                ragdoll,
                library,
                std::slice::from_ref(bone),
                Some(pick(random, &[ShapeKind::Hull, ShapeKind::Sphere])),
            ),
            9 => bodies::remove(ragdoll, library, bone),
            10 => {
                let is_spare = |index: &usize| {
                    shown.binding.body_of(*index).is_some()
                        && ragdoll.find(&skeleton.names()[*index]).is_none()
                };
                let spare = pick(random, &(0..skeleton.bone_count()).filter(is_spare).collect::<Vec<_>>());
                bodies::add(ragdoll, library, &skeleton.names()[spare])
            }
            _ => {
                let limit = bodies::on(ragdoll, bone)?.limit.as_mut().unwrap();
                pick(random, &[Stop::Swing, Stop::LeastTwist, Stop::GreatestTwist])
                    .set(limit, 500.0 * (random.f32() - 0.5));
                limits::turn_range(limit, Quat::from_rotation_y(random.f32()));
                Ok(())
            }
        })
        .unwrap(),
    }
}

#[test]
fn any_edits_undone_restore_the_text_and_redone_give_the_same_take() {
    let file = Path::new("x.tonus");
    let text = |history: &History| history.document().project.to_json(file);
    let hash = |document: &Document| {
        take(document, document.project.scenario_names()[0], "punch", Some(0.4)).metrics().hash
    };
    let shown = take(&mannequin(), "floor", "idle", Some(0.1));
    for seed in 0..SEEDS {
        let (mut history, mut random) = (History::new(mannequin()), Rng::with_seed(seed));
        let mut texts = vec![text(&history)];
        for _ in 0..EDITS {
            let revision = history.revision();
            (0..random.usize(1..3))
                .for_each(|_| history.continue_gesture("edit", |it| edit_at_random(it, &mut random, &shown)));
            history.end_gesture();
            texts.extend((history.revision() != revision).then(|| text(&history)));
        }
        let edited = hash(history.document());
        assert_ne!(edited, hash(&mannequin()));
        for earlier in texts.iter().rev().skip(1) {
            history.undo();
            assert!(text(&history) == *earlier, "seed {seed}");
        }
        assert_eq!(history.undo_label(), None);
        texts.iter().for_each(|_| history.redo());
        assert_eq!(hash(history.document()), edited, "seed {seed}");
        let project = Project::from_json(&text(&history), file).unwrap();
        assert_eq!(hash(&Document { project, ..mannequin() }), edited, "seed {seed}, read back");
    }
}
