//! The plain sliders, groups, and copy and paste.

use super::{body, frame, mannequin, take};
use tonus_core::authoring::Channel::*;
use tonus_core::authoring::file;
use tonus_lab::edit::clipboard::CopiedValues;
use tonus_lab::edit::sliders::{Slider, Trail};
use tonus_lab::take::{Shot, TakeRequest};

const NATURAL: Option<&str> = Some("natural");

#[test]
fn each_slider_reads_back_where_it_was_put_and_moves_no_other() {
    let (mut tuning, all) = (mannequin().project.tuning, mannequin().project.group("all").unwrap());
    for (slider, bodies) in Slider::ALL.into_iter().flat_map(|it| [(it, &[0][..]), (it, &[5]), (it, &all)]) {
        // The last tenth of their differences keeps many bodies from the very ends.
        let ends = if bodies.len() == 1 { [0.0, 1.0] } else { [0.15, 0.7] };
        for position in [ends[0], 0.2, 0.5, ends[1], 0.6] {
            let expected = Slider::ALL
                .map(|it| if it == slider { position } else { it.position(&tuning, NATURAL, bodies) });
            slider.set(&mut tuning, NATURAL, bodies, position, &mut Trail::default());
            for (it, expected) in Slider::ALL.into_iter().zip(expected) {
                let found = it.position(&tuning, NATURAL, bodies);
                assert!(
                    (found - expected).abs() < 0.005,
                    "{slider:?} {it:?} {bodies:?}: {found}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn no_slider_flattens_what_was_painted_even_at_its_ends() {
    let document = mannequin();
    let all = document.project.group("all").unwrap();
    for (slider, channel) in Slider::ALL.into_iter().zip([Muscle, Assist, Damping]) {
        let mut tuning = document.project.tuning.clone();
        let values = &mut tuning.profiles.get_mut("natural").unwrap().values;
        [("leftHand", 0.3), ("head", 0.6), ("chest", 0.9)]
            .into_iter()
            .for_each(|(bone, it)| values.set(bone, channel, it));
        values.set("rightHand", Muscle, 0.0);
        let (before, position) = (tuning.clone(), slider.position(&tuning, NATURAL, &all));
        slider.set(&mut tuning, NATURAL, &all, position, &mut Trail::default());
        assert_eq!(tuning, before, "{slider:?}");
        for position in [1.0, 0.0] {
            slider.set(&mut tuning, NATURAL, &all, position, &mut Trail::default());
            let [hand, head, chest] =
                ["leftHand", "head", "chest"].map(|bone| tuning.value(NATURAL, bone, channel));
            assert!(
                hand < head && head < chest && head != 0.6,
                "{slider:?} at {position}: {hand}, {head}, {chest}"
            );
            assert_eq!(tuning.value(NATURAL, "rightHand", Muscle), 0.0);
        }
    }
}

#[test]
fn a_slider_that_goes_there_and_back_by_any_way_restores_every_value() {
    let document = mannequin();
    let (all, arms) = (document.project.group("all").unwrap(), document.project.group("arms").unwrap());
    let mut before = document.project.tuning;
    let values = &mut before.profiles.get_mut("natural").unwrap().values;
    for (channel, value) in
        [(Assist, 0.2), (RootInertia, 0.6), (Support, 0.3), (Restitution, 0.4), (Muscle, 40.0)]
    {
        values.set("leftHand", channel, value);
    }
    let ways: [&[f32]; 5] = [&[0.5], &[0.0], &[1.0], &[0.0, 1.0, 0.3], &[1.0, 0.0, 0.8]];
    for (slider, bodies) in Slider::ALL.into_iter().flat_map(|it| [(it, &all[..]), (it, &arms), (it, &[0])]) {
        for way in ways {
            let (mut tuning, trail) = (before.clone(), &mut Trail::default());
            let home = slider.position(&tuning, NATURAL, bodies);
            way.iter().for_each(|&position| slider.set(&mut tuning, NATURAL, bodies, position, trail));
            // A pointer finds the place only to within half a point.
            slider.set(&mut tuning, NATURAL, bodies, home + 0.002, trail);
            assert!(tuning == before, "{slider:?} of {bodies:?} by way of {way:?}");
        }
    }
}

#[test]
fn a_slider_finds_its_way_back_after_an_undo_and_keeps_what_was_edited_meanwhile() {
    let (document, slider, trail) = (mannequin(), Slider::LightToHeavy, &mut Trail::default());
    let (all, mut before) = (document.project.group("all").unwrap(), document.project.tuning);
    let (mut tuning, home) = (before.clone(), slider.position(&before, NATURAL, &all));
    slider.set(&mut tuning, NATURAL, &all, 0.5, trail);
    slider.set(&mut tuning.clone(), NATURAL, &all, 1.0, trail);
    for tuning in [&mut tuning, &mut before] {
        tuning.profiles.get_mut("natural").unwrap().values.set("head", Friction, 1.5);
    }
    slider.set(&mut tuning, NATURAL, &all, home, trail);
    assert!(tuning == before);

    slider.set(&mut tuning, NATURAL, &all, 0.4, trail);
    tuning.profiles.get_mut("natural").unwrap().values.set("head", RootInertia, 0.0);
    slider.set(&mut tuning, NATURAL, &all, home, trail);
    assert_eq!(tuning.value(NATURAL, "head", RootInertia), 0.0);
    assert_eq!(tuning.value(NATURAL, "head", Assist), before.value(NATURAL, "head", Assist));
}

#[test]
fn looser_and_heavier_arms_stray_further_from_their_keyframes() {
    let strayed = |slider: Slider, position| {
        let mut document = mannequin();
        let (arms, hand) = (document.project.group("arms").unwrap(), body(&document, "rightHand"));
        slider.set(&mut document.project.tuning, NATURAL, &arms, position, &mut Trail::default());
        let take = take(&document, "floor", "punch", None);
        take.frame_times().map(|time| frame(&take, time).deviations().nth(hand).unwrap()).sum::<f32>()
    };
    assert!(strayed(Slider::LooseToTight, 0.1) > 2.0 * strayed(Slider::LooseToTight, 0.9));
    assert!(strayed(Slider::LightToHeavy, 0.9) > 2.0 * strayed(Slider::LightToHeavy, 0.1));
}

#[test]
fn a_named_group_takes_a_set_and_cannot_hide_a_stock_one() {
    let mut document = mannequin();
    let hands = ["leftHand", "rightHand"].map(|bone| body(&document, bone));
    document.project.set_group("my.hands", &hands).unwrap();
    assert!(document.project.set_group("Arms", &hands).is_err());
    let shot = |text: &str| {
        Shot::new(&document, &TakeRequest { assignments: vec![text.parse().unwrap()], ..Default::default() })
    };
    let tuning = shot("my.hands.muscle=1.25").unwrap().tuning;
    let muscles =
        ["leftHand", "rightHand", "head"].map(|bone| file(&tuning).value(NATURAL, bone, Muscle) == 1.25);
    assert_eq!(muscles, [true, true, false]);
    assert!(shot("feet.muscle=1").unwrap_err().to_string().contains("my.hands"));
}

#[test]
fn values_pasted_on_the_other_side_go_to_the_opposite_bodies() {
    let document = mannequin();
    let [left, right] = [["leftUpperArm", "leftHand"], ["rightHand", "rightUpperArm"]]
        .map(|it| it.map(|bone| body(&document, bone)));
    let mut tuning = document.project.tuning;
    tuning.profiles.get_mut("natural").unwrap().values.set("leftHand", Friction, 1.5);
    CopiedValues::of(&tuning, NATURAL, &left).paste(&mut tuning, Some("tight"), &right);
    let values = &tuning.profiles["tight"].values;
    assert_eq!([values.own("rightHand", Friction), values.own("rightUpperArm", Friction)], [Some(1.5), None]);
    assert_eq!(values.own("rightUpperArm", Muscle), Some(tuning.value(NATURAL, "leftUpperArm", Muscle)));
}
