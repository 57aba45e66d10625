//! What blows do, and what is recorded of it.

use crate::yard::Yard;
use glam::Vec3;
use rapier3d::prelude::*;
use tonus_shatter::Material::{Concrete, Glass, Wood};
use tonus_shatter::{Placed, Tier, Wreck};

const WALL: Vec3 = Vec3::new(1.5, 1.1, 0.08);
const PANE: Vec3 = Vec3::new(0.8, 1.0, 0.003);

fn volume(yard: &Yard, is_counted: impl Fn(&Placed) -> bool) -> f32 {
    yard.pieces().into_iter().filter(is_counted).map(|it| yard.wreck.piece(&it).volume).sum()
}

fn finest(yard: &Yard) -> Tier {
    yard.pieces().iter().map(|it| yard.wreck.piece(it).tier).max().unwrap()
}

fn smashed_pane(mut yard: Yard) -> Yard {
    yard.wall(0.0, PANE, Glass.into());
    let ball = yard.ball([0.0, 1.2], 70.0, 8.0);
    yard.run(60);
    // It never falls, and would carry a shard along for ever.
    yard.world.remove_body(ball);
    yard.run(180);
    yard
}

#[test]
fn harder_blows_break_a_wall_into_smaller_pieces_and_it_keeps_what_was_not_hit() {
    for (speed, tier) in [(7.0, Tier::Whole), (9.0, Tier::Chunk), (14.0, Tier::Shard), (30.0, Tier::Grit)] {
        let mut yard = Yard::new(Wreck::default());
        yard.wall(0.0, WALL, Concrete.into());
        yard.ball([-0.7, 1.2], 100.0, speed);
        while yard.wreck.breaks.is_empty() && yard.steps < 30 {
            yard.run(1);
        }
        assert_eq!(finest(&yard), tier, "at {speed} m/s");
        yard.run(90);
        let whole = 8.0 * WALL.element_product();
        assert!((volume(&yard, |_| true) / whole - 1.0).abs() < 1e-3);
        assert!(volume(&yard, |it| it.is_standing) > 0.5 * whole, "at {speed} m/s");
        assert!(yard.pieces().iter().all(|it| it.is_standing || yard.wreck.piece(it).center.x < 0.5));
    }
}

#[test]
fn a_fast_ball_goes_through_a_pane_and_loses_speed_and_a_slow_one_is_stopped() {
    let [slow, fast] = [2.0, 8.0].map(|speed| {
        let mut yard = Yard::new(Wreck::default());
        yard.wall(0.0, PANE, Glass.into());
        let ball = yard.ball([0.0, 1.0], 70.0, speed);
        yard.run(40);
        (yard.wreck.breaks.len(), yard.world.bodies[ball].translation().z, yard.world.bodies[ball].linvel().z)
    });
    assert!(slow.0 == 0 && slow.1 < 0.0, "{slow:?}");
    assert!(fast.0 == 1 && fast.1 > 1.0 && (4.0..7.5).contains(&fast.2), "{fast:?}");
}

#[test]
fn the_top_of_a_post_falls_when_its_middle_is_knocked_out() {
    let mut yard = Yard::new(Wreck::default());
    yard.wall(0.0, Vec3::new(0.15, 2.0, 0.15), Concrete.into());
    yard.ball([0.0, 1.5], 200.0, 10.0);
    yard.run(10);
    let standing: Vec<f32> =
        yard.pieces().iter().filter(|it| it.is_standing).map(|it| it.pose.translation.y).collect();
    assert!(!standing.is_empty() && standing.iter().all(|&height| height < 1.5), "{standing:?}");
}

#[test]
fn a_crate_breaks_when_it_falls_far_and_not_when_it_is_set_down() {
    for (height, breaks) in [(0.3, 0), (3.0, 1)] {
        let mut yard = Yard::new(Wreck::default());
        let body = RigidBodyBuilder::dynamic().translation(Vec3::Y * height);
        let (_, collider) = yard.world.insert(body, ColliderBuilder::cuboid(0.2, 0.2, 0.2).mass(5.0));
        yard.make_breakable(collider, Wood.into());
        yard.run(120);
        assert_eq!(yard.wreck.breaks.len(), breaks, "from {height} m");
        assert!((volume(&yard, |_| true) / 0.064 - 1.0).abs() < 1e-3);
    }
}

#[test]
fn debris_comes_to_rest_on_the_floor_and_then_takes_no_more_memory() {
    for mut yard in [Yard::new(Wreck::default()), Yard::on_mesh()].map(smashed_pane) {
        yard.run(60);
        let (bytes, loose) = (yard.wreck.bytes(), yard.pieces().into_iter().filter(|it| !it.is_standing));
        let lowest = |it: Placed| {
            yard.wreck.piece(&it).corners.iter().map(|&c| (it.pose * c).y).fold(f32::MAX, f32::min)
        };
        let heights: Vec<f32> = loose.map(lowest).collect();
        assert!(heights.len() > 200 && heights.iter().all(|&height| height > -0.003), "{heights:?}");
        assert!(heights.iter().filter(|&&height| height < 0.003).count() > heights.len() * 95 / 100);
        yard.run(60);
        assert_eq!(yard.wreck.bytes(), bytes);
    }
}

#[test]
fn a_record_keeps_to_its_budget_and_still_ends_in_the_same_place() {
    let full = smashed_pane(Yard::new(Wreck::default()));
    let budget = full.wreck.bytes() / 3;
    let thinned = smashed_pane(Yard::new(Wreck::within(budget)));
    assert!(thinned.wreck.bytes() <= budget);
    assert_eq!(thinned.pieces(), full.pieces());
    let apart = |(a, b): (Placed, Placed)| a.pose.translation.distance(b.pose.translation);
    assert!(full.wreck.at(20, 0.5).zip(thinned.wreck.at(20, 0.5)).map(apart).all(|metres| metres < 0.1));
}
