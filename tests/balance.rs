//! Characters that stand by themselves, on the mannequin, the UAL rig and the knight.

use crate::harness::{self, centers_of_mass, per_frame};
use glam::{Quat, Vec3};
use std::sync::LazyLock;
use tonus_core::authoring::{Balance, Channel, Shape, biped_leg, inside, piece_bones};
use tonus_core::{Event, Limb, Step, Transform, Tuning, private_world};
use tonus_lab::Document;
use tonus_lab::analyse::balance::launch_risk;
use tonus_lab::edit::reimport;
use tonus_lab::model::profiles;
use tonus_lab::model::scenario::{Action, Balancing, Cue, Held, Length, Order, Release, Scenario, Swing};
use tonus_lab::take::{Frame, Shot, Simulation, Take, TakeRequest, weapon_of};

fn knight() -> Document {
    static DOCUMENT: LazyLock<Document> =
        LazyLock::new(|| Document::open(&harness::real_rig("gltf/kaykit_knight.glb")).unwrap());
    DOCUMENT.clone()
}

/// Makes three tests of each function of a document.
macro_rules! on_each_rig {
    ($($name:ident),*) => {$(
        mod $name {
            #[test]
            fn mannequin() {
                super::$name(&crate::harness::mannequin());
            }

            #[test]
            #[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
            fn ual() {
                super::$name(&crate::harness::ual());
            }

            #[test]
            #[cfg_attr(not(real_rigs), ignore = "needs TONUS_RIGS")]
            fn knight() {
                super::$name(&super::knight());
            }
        }
    )*};
}

on_each_rig!(
    it_stands_for_a_minute_within_3_cm_of_its_height,
    it_recovers_from_a_shove_from_eight_directions,
    it_falls_when_damaged_enough_and_gets_up_weaker,
    in_the_air_it_falls_at_g,
    it_walks_to_a_goal_on_feet_that_lift_and_do_not_skate,
    twenty_bouts_all_end_and_each_wrestler_wins_some,
    a_sword_tip_stays_within_10_cm_of_its_path_at_3_m_s
);

fn standing(seconds: f32, orders: impl IntoIterator<Item = (f32, Order)>) -> Scenario {
    Scenario {
        name: "standing".into(),
        length: Length::Seconds(seconds),
        balance: Some(Balancing::default()),
        cues: orders.into_iter().map(|(time, order)| Cue { time, action: Action::Order(order) }).collect(),
        ..Scenario::default()
    }
}

fn shot(document: &Document, scenario: Scenario) -> Shot {
    let mut document = document.clone();
    document.project.scenarios = vec![scenario];
    Shot::new(&document, &TakeRequest::default()).unwrap()
}

fn play(document: &Document, scenario: Scenario) -> Take {
    Take::simulate(shot(document, scenario)).unwrap()
}

fn happenings(take: &Take) -> Vec<Event> {
    take.events().map(|(_, event)| *event).filter(|event| !matches!(event, Event::Contact(_))).collect()
}

fn hip_heights(take: &Take) -> Vec<f32> {
    per_frame(take, |frame| frame.detail().bodies[0].position.y)
}

fn at(take: &Take, time: f64) -> Frame {
    let mut frame = Frame::default();
    take.frame(time, &mut frame);
    frame
}

fn body(take: &Take, role: &str) -> usize {
    take.binding.body_of(take.shot.bone(role).unwrap()).unwrap()
}

/// It ends on both feet, at the height that it began at, and at rest.
fn assert_ends_standing(take: &Take, what: &str) {
    let (heights, centers) = (hip_heights(take), centers_of_mass(take));
    let (last, size) = (heights.len() - 1, take.binding.size);
    assert!(
        (heights[last] - heights[0]).abs() < 0.03 * size,
        "{what}: {} m, from {}",
        heights[last],
        heights[0]
    );
    assert!(
        centers[last].distance(centers[last - 1]) * 60.0 < 0.1 * size.sqrt(),
        "{what}: it is still moving"
    );
    assert_eq!(take.gauges().last().unwrap().grounded, [true; 2], "{what}");
}

fn it_stands_for_a_minute_within_3_cm_of_its_height(document: &Document) {
    let take = play(document, standing(60.0, []));
    let worst = take.gauges().iter().map(|it| (it.height.value - it.height.target).abs()).fold(0.0, f32::max);
    let (heights, centers) = (hip_heights(&take), centers_of_mass(&take));
    println!("hips within {worst} m");
    assert!(worst < 0.03 && heights.iter().all(|height| (height - heights[0]).abs() < 0.03), "{worst} m");
    let crept = centers[0].distance(centers[centers.len() - 1]);
    println!("crept {crept} m");
    assert!(crept < 0.05, "{crept} m");
    assert!(take.gauges().iter().all(|it| it.grounded == [true; 2]), "it took a step");
    assert_eq!(happenings(&take), []);
}

fn it_recovers_from_a_shove_from_eight_directions(document: &Document) {
    for eighth in 0..8 {
        let velocity = Quat::from_rotation_y((45.0 * eighth as f32).to_radians()) * Vec3::Z * 0.6;
        let take = play(document, standing(3.0, [(0.2, Order::Shove { velocity: velocity.into() })]));
        let centers = centers_of_mass(&take);
        assert!(
            (centers[14] - centers[12]).dot(velocity) * 30.0 > 0.2,
            "the shove along {velocity} was not felt"
        );
        assert_eq!(happenings(&take), [], "{velocity}");
        assert_ends_standing(&take, &velocity.to_string());
    }
}

fn it_falls_when_damaged_enough_and_gets_up_weaker(document: &Document) {
    assert_eq!(happenings(&play(document, standing(2.0, [(0.2, Order::Damage { amount: 0.4 })]))), []);
    for velocity in [Vec3::Z, Vec3::NEG_Z, Vec3::X] {
        let orders = [Order::Damage { amount: 1.0 }, Order::Shove { velocity: velocity.into() }];
        let take = play(document, standing(11.0, orders.map(|order| (0.2, order))));
        assert_eq!(happenings(&take), [Event::Fell, Event::GotUp], "{velocity}");
        let head = body(&take, "head");
        let heads =
            per_frame(&take, |frame| frame.detail().bodies[head].point(take.binding.bodies[head].center).y);
        assert!(heads.iter().any(|head| *head < 0.6 * heads[0]), "{velocity}: it never went down");
        assert_ends_standing(&take, &velocity.to_string());
        assert!((0.8..0.85).contains(&take.gauges().last().unwrap().control.value));
    }
}

fn in_the_air_it_falls_at_g(document: &Document) {
    let orders =
        [Order::WalkTo { point: [3.0, 0.0, 0.0] }, Order::Strike { limb: Limb::LeftHand, point: None }];
    let release = Some(Release { height: 6.0, velocity: [0.0; 3] });
    let centers =
        centers_of_mass(&play(document, Scenario { release, ..standing(1.0, orders.map(|it| (0.1, it))) }));
    let acceleration = (centers[50] - 2.0 * centers[30] + centers[10]) * 9.0;
    assert!(acceleration.distance(Vec3::NEG_Y * 9.81) < 0.1, "{acceleration}");
}

fn it_walks_to_a_goal_on_feet_that_lift_and_do_not_skate(document: &Document) {
    let leg = biped_leg(&play(document, standing(0.1, [])).binding).unwrap();
    let goal = Vec3::new(1.5, 0.0, 3.0) * leg;
    let take = play(document, standing(6.5, [(0.1, Order::WalkTo { point: goal.into() })]));
    assert!(centers_of_mass(&take).last().unwrap().with_y(0.0).distance(goal) < 0.2 * leg);
    assert_ends_standing(&take, "at the goal");
    for foot in profiles::feet(take.shot.ragdoll()) {
        let bound = &take.binding.bodies[foot];
        let soles = per_frame(&take, |frame| {
            let placed = &frame.detail().bodies[foot];
            placed.point(bound.center).with_y(bound.deepest_point(placed, Vec3::Y).y / leg)
        });
        let travel = |below: f32| -> f32 {
            soles.windows(2).filter(|it| it[1].y < below).map(|it| (it[1] - it[0]).with_y(0.0).length()).sum()
        };
        assert!(
            soles.windows(2).filter(|it| it[0].y < 0.08 && it[1].y >= 0.08).count() >= 3,
            "too few steps"
        );
        assert!(
            travel(0.005) < 0.1 * travel(f32::MAX),
            "{} m of {} on the ground",
            travel(0.005),
            travel(f32::MAX)
        );
    }
}

fn bout(document: &Document, seed: u32, seconds: f32, orders: Vec<(f32, Order)>) -> Scenario {
    let ring = Some(document.project.tuning.ragdoll.height);
    Scenario {
        balance: Some(Balancing { ring, bout: Some(seed), stays_down: true }),
        ..standing(seconds, orders)
    }
}

fn twenty_bouts_all_end_and_each_wrestler_wins_some(document: &Document) {
    let verdict = |seed: u32| {
        let mut simulation = Simulation::new(shot(document, bout(document, seed, 40.0, Vec::new()))).unwrap();
        while simulation.take().verdict().is_none() && (0..15).all(|_| simulation.advance().unwrap()) {}
        simulation.take().verdict().unwrap_or_else(|| panic!("bout {seed} did not end"))
    };
    let verdicts: Vec<_> = (0..20).map(verdict).collect();
    let wins = verdicts.iter().filter(|verdict| verdict.first_won).count();
    let falls = verdicts.iter().filter(|verdict| verdict.by == Event::Fell).count();
    println!(
        "{wins} wins, {falls} falls, longest {} s",
        verdicts.iter().map(|it| it.time).fold(0.0, f64::max)
    );
    assert!((3..=17).contains(&wins), "{verdicts:?}");
    assert!(verdicts.iter().all(|verdict| verdict.time > 1.0), "{verdicts:?}");
}

fn worst_miss(take: &Take) -> f32 {
    let (hand, tip) = weapon_of(&take.binding, Limb::RightHand).unwrap();
    let mut misses = Vec::new();
    for (start, order) in take.shot.orders() {
        let Order::Swing(swing) = order else { continue };
        let middle = swing.seconds() / 2.0;
        assert!((swing.at(middle).distance(swing.at(middle + 0.01)) / 0.01 - 3.0).abs() < 0.05);
        let during =
            take.frame_times().filter(|&time| (start..start + swing.seconds()).contains(&(time as f32)));
        let miss =
            |time| at(take, time).detail().bodies[hand].point(tip).distance(swing.at(time as f32 - start));
        misses.extend(during.map(miss));
    }
    misses.into_iter().reduce(f32::max).unwrap()
}

fn a_sword_tip_stays_within_10_cm_of_its_path_at_3_m_s(document: &Document) {
    let bare = play(document, standing(0.1, []));
    let hand = &bare.binding.bodies[body(&bare, "rightHand")];
    let along = |metres: f32| (hand.bone_from_body * (hand.center + Vec3::Z * metres)).into();
    let shape = Shape::Capsule { a: along(-0.1), b: along(0.8), radius: 0.015 };
    let held = vec![Held { bone: bare.binding.skeleton.names()[hand.bone].clone(), shape, mass: 1.2 }];
    let armed = play(document, Scenario { held: held.clone(), ..standing(0.1, []) });
    let (shoulder, reach) = armed.reach_of(Limb::RightHand, &at(&armed, 0.0)).unwrap();
    let ways = [
        [-0.6, 0.65, 0.45],
        [-0.3, 0.35, 0.9],
        [0.1, 0.0, 1.0],
        [0.5, -0.3, 0.8],
        [-0.3, -0.4, 0.9],
        [-0.8, -0.1, 0.6],
    ];
    let path = ways.map(|way| (shoulder + Vec3::from(way).normalize() * reach).into()).to_vec();
    let swing = Order::Swing(Swing { limb: Limb::RightHand, path, speed: 3.0 });
    let miss = worst_miss(&play(document, Scenario { held, ..standing(3.0, [(1.0, swing)]) }));
    println!("tip within {miss} m");
    assert!(miss < 0.1, "{miss} m");
}

#[test]
fn the_samples_play_out() {
    assert!(worst_miss(&harness::simulate(&harness::sample("sword"), &TakeRequest::default())) < 0.1);
    let sumo = harness::simulate(&harness::sample("sumo"), &TakeRequest::default());
    println!("{:?}", sumo.verdict());
    assert!(sumo.verdict().is_some() && sumo.others[0].shot.kind.label() == Some("rival"));
}

#[test]
fn the_same_gains_stand_a_giant_a_doll_and_a_heavyweight() {
    for (scale, heavier) in [(0.2, 1.0), (5.0, 1.0), (1.0, 10.0)] {
        let mut document = harness::mannequin();
        document.project.placement.scale = scale;
        reimport::refit(&mut document).unwrap();
        document.project.tuning.ragdoll.bodies.iter_mut().for_each(|body| body.mass *= heavier);
        let shove = Order::Shove { velocity: [0.6 * scale.sqrt(), 0.0, 0.0] };
        let take = play(&document, standing(4.0 * scale.sqrt(), [(0.2, shove)]));
        assert_eq!(happenings(&take), [], "{scale}");
        assert_ends_standing(&take, &format!("{scale} × size, {heavier} × mass"));
    }
}

#[test]
fn the_head_turns_to_a_point_and_stops_at_its_limit() {
    let turn = |point: [f32; 3]| {
        let take = play(&harness::mannequin(), standing(1.5, [(0.0, Order::LookAt { point })]));
        let face = at(&take, 1.5).detail().bodies[body(&take, "head")].rotation * Vec3::Z;
        face.x.atan2(face.z).to_degrees()
    };
    assert!((turn([5.0, 1.65, 5.0]) - 45.0).abs() < 4.0);
    assert!((55.0..75.0).contains(&turn([5.0, 1.65, -5.0])));
}

#[test]
fn a_hand_and_a_foot_reach_their_points() {
    for (limb, role, point) in
        [(Limb::LeftHand, "leftHand", [0.3, 1.5, 0.35]), (Limb::RightFoot, "rightFoot", [-0.1, 0.4, 0.4])]
    {
        let take =
            play(&harness::mannequin(), standing(3.5, [(0.1, Order::Reach { limb, point, seconds: 1.0 })]));
        let miss = at(&take, 1.0).detail().bodies[body(&take, role)].position.distance(point.into());
        assert!(miss < 0.05, "{role} misses by {miss} m");
        assert_ends_standing(&take, role);
    }
}

#[test]
fn a_severed_arm_falls_free_with_no_skin_stretched_and_the_rest_walks_on() {
    let orders = [
        (0.2, Order::Sever { bone: "leftLowerArm".into() }),
        (0.8, Order::WalkTo { point: [0.0, 0.0, 2.0] }),
    ];
    let take = play(&harness::mannequin(), standing(5.0, orders));
    assert_ends_standing(&take, "with one arm");
    let frame = at(&take, 5.0);
    let (forearm, bodies) = (body(&take, "leftLowerArm"), frame.detail().bodies);
    assert!(bodies[forearm].position.y < 0.15 && bodies[forearm].position.distance(bodies[0].position) > 1.5);
    assert_eq!(frame.drawn.pieces().collect::<Vec<_>>(), [0, forearm]);
    let rest = tonus_core::authoring::rest_from_bones(&take.binding.skeleton);
    for piece in frame.drawn.pieces() {
        let bones: Vec<_> = piece_bones(&take.binding, &frame.drawn, piece).collect();
        for (bone, parent) in take.binding.skeleton.parents().iter().enumerate() {
            let Some(parent) = parent.filter(|&parent| take.binding.body_of(parent).is_some()) else {
                continue;
            };
            let length =
                |bones: &[glam::Affine3A]| bones[bone].translation.distance(bones[parent].translation);
            assert!(length(&bones) < length(&rest) + 0.01, "bone {bone} of piece {piece} is stretched");
        }
    }
    assert!(take.metrics().stretch_m < 0.05);
    let lamed =
        play(&harness::mannequin(), standing(3.0, [(0.2, Order::Sever { bone: "leftLowerLeg".into() })]));
    assert_eq!(happenings(&lamed), [Event::Fell]);
}

#[test]
fn gains_that_are_warned_of_launch_the_character_and_their_fix_does_not() {
    let overshoots = |balance: Balance| {
        let mut document = harness::mannequin();
        document.project.tuning.balance = Some(balance);
        let orders = [Order::Damage { amount: 1.0 }, Order::Shove { velocity: [1.0, 0.0, 0.0] }];
        let take = play(&document, standing(8.0, orders.map(|order| (0.2, order))));
        take.gauges().iter().any(|it| it.height.value > take.gauges()[0].height.target + 0.03)
    };
    let usual = Balance::default();
    assert!(launch_risk(&usual).is_none() && !overshoots(usual));
    let wound_up = Balance { height_i: 1000.0, windup: 4.0, ..usual };
    for mut balance in [wound_up, Balance { carry: 1.5, ..usual }] {
        assert!(overshoots(balance), "{balance:?}");
        launch_risk(&balance).unwrap().fix(&mut balance);
        assert!(launch_risk(&balance).is_none() && !overshoots(balance), "{balance:?}");
    }
}

#[test]
fn a_bout_replays_and_a_steered_wrestler_walks_itself_out() {
    let document = harness::mannequin();
    let mut scenario = bout(&document, 3, 4.0, vec![(0.0, Order::Steer { way: [0.0, 0.0, -1.0] })]);
    // From any nearer, its rival catches up at the edge, and either may be out first.
    scenario.path.start = [0.0, 0.0, -1.0];
    let [take, again] = [(); 2].map(|()| play(&document, scenario.clone()));
    assert_eq!(take.metrics().hash, again.metrics().hash);
    let verdict = take.verdict().unwrap();
    assert_eq!((verdict.first_won, verdict.by), (false, Event::LeftRing));
}

#[test]
fn a_game_balances_an_exported_tuning_with_no_outside_channel_and_no_spin_past_the_cap() {
    let mut document = harness::mannequin();
    document.project.tuning.balance = Some(Balance { max_spin: 5.0, ..Balance::default() });
    let tuning = Tuning::from_json(&document.tuning().unwrap().to_json()).unwrap();
    let skeleton = tuning.skeleton();
    let step = Step::new(skeleton.rest_pose(), Transform::IDENTITY);
    let mut character = private_world::Character::new(&tuning, &skeleton, step).unwrap();
    character.add_floor(Transform::IDENTITY).unwrap();
    character.start_balancing().unwrap();
    character.intent().unwrap().goal = Some([f32::NAN; 3]);
    character.damage(f32::NAN);
    (0..30).for_each(|_| character.step(step).unwrap());
    let outside = [Channel::Pin, Channel::Snap, Channel::Assist, Channel::Support];
    assert!(inside(&character).values.iter().all(|values| outside.iter().all(|&it| values[it] == 0.0)));
    let hand = skeleton.find("leftHand").unwrap();
    let place = inside(&character).bodies[hand].simulated.position;
    character.apply_impulse(hand, (place + Vec3::X).to_array(), [0.0, 0.0, 2.0]);
    character.step(step).unwrap();
    let [before, after] =
        [inside(&character).earlier, inside(&character).bodies].map(|it| it[hand].simulated);
    assert!(before.angle_to(&after) * 60.0 < 6.0 && character.control() == 1.0);
    assert!(character.sever(0).is_err());
}

#[test]
fn a_script_reaches_stand_and_only_a_biped_has_it() {
    let folder = harness::folder_with_mannequin();
    let report = harness::json(folder.path(), "simulate mannequin.tonus --scenario stand --json");
    assert_eq!(report["steps"], 300);
    let mut trace = Vec::new();
    play(&harness::mannequin(), standing(1.0, [(0.2, Order::Damage { amount: 1.0 })]))
        .write_trace(&mut trace)
        .unwrap();
    let trace: serde_json::Value = serde_json::from_slice(&trace).unwrap();
    assert!(trace["events"].as_array().unwrap().iter().any(|event| event["kind"] == "fell"));

    let quadruped = harness::sample("quadruped");
    assert!(!quadruped.project.scenario_names().contains(&"stand"));
    let error = Take::simulate(shot(&quadruped, standing(1.0, []))).unwrap_err();
    assert!(error.to_string().contains("only a biped"), "{error}");
}
