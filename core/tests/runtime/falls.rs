//! A character that nothing holds is solved by its joints' angles, whatever it lands on and wherever.

use crate::game::*;
use allocation_counter::measure;
use glam::{Quat, Vec3};
use rapier3d::prelude::{ColliderBuilder, QueryFilter, Ray, RigidBodyBuilder};
use tonus_core::private_world::{Character, Obstacle};
use tonus_core::scene::{Scene, Shape};
use tonus_core::{Drawn, Event, Solid, Step, Transform, Tuning};

struct Corpse {
    character: Character,
    pose: Vec<Transform>,
    root: Transform,
}

impl Corpse {
    fn with(tuning: &Tuning, place: Vec3, turn: Quat) -> Self {
        let (skeleton, root) = (tuning.skeleton(), Transform::new(place.to_array(), turn.to_array()));
        let pose = skeleton.rest_pose().to_vec();
        let mut character = Character::new(tuning, &skeleton, Step::new(&pose, root)).unwrap();
        character.go_limp(0.0);
        Self { character, pose, root }
    }

    fn over_a_floor(place: Vec3, turn: Quat) -> (Self, Obstacle) {
        let mut corpse = Self::with(&tuning(), place, turn);
        let floor = corpse.character.add_floor(Transform::IDENTITY).unwrap();
        (corpse, floor)
    }

    fn joints(&self) -> impl Iterator<Item = Vec3> {
        (0..self.pose.len()).map(|bone| self.character.body(bone).unwrap().frame.translation.into())
    }

    fn hips(&self) -> Vec3 {
        self.joints().next().unwrap()
    }

    fn fastest(&self) -> f32 {
        let speed = |bone| Vec3::from(self.character.body(bone).unwrap().velocity).length();
        (0..self.pose.len()).map(speed).fold(0.0, f32::max)
    }

    fn step(&mut self) {
        self.character.step(Step::new(&self.pose, self.root)).unwrap();
        assert!(!self.character.events().contains(&Event::Reset));
    }

    /// It must be asleep within 6 s.
    fn come_to_rest(&mut self, mut watch: impl FnMut(&Self)) {
        for _ in 0..360 {
            self.step();
            watch(self);
        }
        assert!(self.character.is_asleep(), "it still moves at {} m/s", self.fastest());
    }
}

fn random_turn(random: &mut fastrand::Rng) -> Quat {
    Quat::from_scaled_axis(Vec3::from_array([(); 3].map(|()| 6.0 * random.f32() - 3.0)))
}

#[test]
fn no_tumble_opens_a_joint_or_sinks_one() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let (mut corpse, _) = Corpse::over_a_floor(Vec3::Y * 4.0, random_turn(&mut random));
        corpse.character.add_velocity((random_turn(&mut random) * Vec3::X * 5.0).to_array());
        corpse.come_to_rest(|corpse| {
            let (skeleton, joints) = (corpse.character.skeleton(), Vec::from_iter(corpse.joints()));
            for (bone, parent) in skeleton.parents().iter().enumerate().skip(1) {
                let length = Vec3::from(corpse.pose[bone].translation).length();
                assert!((joints[bone].distance(joints[parent.unwrap()]) - length).abs() < 1e-5);
                assert!(joints[bone].y > 0.0, "{}", joints[bone]);
            }
        });
    }
}

#[test]
fn straight_legs_do_not_keep_it_standing() {
    for height in [0.0, 1.0] {
        let (mut corpse, _) = Corpse::over_a_floor(Vec3::Y * height, Quat::IDENTITY);
        corpse.come_to_rest(|_| {});
        assert!(corpse.joints().all(|joint| joint.y < 0.6), "{:?}", Vec::from_iter(corpse.joints()));
    }
}

#[test]
fn one_that_starts_inside_a_box_is_eased_out_on_top() {
    let (mut corpse, _) = Corpse::over_a_floor(Vec3::ZERO, Quat::IDENTITY);
    let (solid, placed) =
        (Solid::cuboid([0.0; 3], [2.0, 0.25, 2.0]), Transform::from_translation([0.0, 0.25, 0.0]));
    corpse.character.add_obstacle(&solid, placed).unwrap();
    let mut drawn = Drawn::default();
    corpse.come_to_rest(|corpse| {
        assert!(corpse.fastest() < 5.0, "{} m/s", corpse.fastest());
        corpse.character.draw(1.0, &corpse.pose, corpse.root, &mut drawn).unwrap();
        let off = corpse.hips().distance(drawn.world(0).unwrap().translation.into());
        assert!(off < 0.06, "it is drawn {off} m from its bodies");
    });
    assert!(corpse.joints().all(|joint| joint.y > 0.5));
}

#[test]
fn one_that_is_wholly_inside_a_box_leaves_it_with_a_crate_near() {
    let (tuning, cube) = (tuning(), |half| Shape::solid(&Solid::cuboid([0.0; 3], [half; 3])).unwrap());
    let (skeleton, mut scene) = (tuning.skeleton(), Scene::like(&tuning));
    let keys = Step::new(skeleton.rest_pose(), Transform::IDENTITY);
    scene.add_obstacle(&cube(2.0), Transform::IDENTITY).unwrap();
    scene.add_loose_body(&cube(0.2), 1.0, Transform::from_translation([0.0, 1.0, 0.3])).unwrap();
    scene.spawn(&tuning, &skeleton, keys).unwrap();
    scene.characters_mut()[0].go_limp(0.0);
    (0..600).for_each(|_| scene.step(|characters, view| characters[0].step(view, keys)).unwrap());
    assert!(scene.characters()[0].body(0).unwrap().frame.translation[1] > 2.0);
}

#[test]
fn one_that_lies_at_the_foot_of_a_wall_inside_it_leaves_by_the_side() {
    let (mut corpse, _) = Corpse::over_a_floor(Vec3::Y * 0.15, Quat::from_rotation_x(-90.0_f32.to_radians()));
    corpse
        .character
        .add_obstacle(&Solid::cuboid([-0.5, 2.0, 0.0], [1.4, 2.0, 5.0]), Transform::IDENTITY)
        .unwrap();
    corpse.come_to_rest(|corpse| assert!(corpse.hips().y < 0.4, "{}", corpse.hips()));
    assert!(corpse.joints().all(|joint| joint.x > 0.9));
}

#[test]
fn a_fall_at_eighty_metres_a_second_lands_dead() {
    let (mut corpse, _) = Corpse::over_a_floor(Vec3::Y * 6.0, Quat::IDENTITY);
    corpse.character.add_velocity([0.0, -80.0, 10.0]);
    (0..8).for_each(|_| corpse.step());
    corpse.come_to_rest(|corpse| {
        assert!(corpse.hips().y < 0.7 && corpse.joints().all(|joint| joint.y > 0.0), "{}", corpse.hips());
    });
}

#[test]
fn a_throw_does_not_pass_through_a_thin_floor_in_its_first_step() {
    let mut corpse = Corpse::with(&tuning(), Vec3::Y * 1.2, Quat::from_rotation_x(-90.0_f32.to_radians()));
    corpse.character.add_obstacle(&Solid::cuboid([0.0; 3], [20.0, 0.01, 20.0]), Transform::IDENTITY).unwrap();
    corpse.step();
    corpse.character.add_velocity([0.0, -100.0, 0.0]);
    corpse.come_to_rest(|corpse| assert!(corpse.joints().all(|joint| joint.y > 0.0)));
}

#[test]
fn it_lies_still_seven_kilometres_from_the_origin() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..5 {
        Corpse::over_a_floor(Vec3::new(5000.0, 2.0, 5000.0), random_turn(&mut random)).0.come_to_rest(|_| {});
    }
}

#[test]
fn on_a_slope_of_25_degrees_it_sticks_at_friction_0_6_and_slides_at_0_4() {
    let slope = Quat::from_rotation_x(25.0_f32.to_radians());
    let lying = |friction: f32| {
        let text =
            changed(|tuning| tuning["profiles"]["natural"]["values"]["all"]["friction"] = friction.into());
        let on_its_back = slope * Quat::from_rotation_x(-90.0_f32.to_radians());
        let mut corpse = Corpse::with(&Tuning::from_json(&text).unwrap(), Vec3::Y * 0.2, on_its_back);
        corpse.character.add_floor(Transform::new([0.0; 3], slope.to_array())).unwrap();
        corpse
    };
    lying(0.6).come_to_rest(|corpse| assert!(corpse.hips().length() < 1.3));

    let mut corpse = lying(0.4);
    let [first, second, third] = [(); 3].map(|()| {
        (0..120).for_each(|_| corpse.step());
        corpse.hips().dot(slope * Vec3::Z)
    });
    let (sine, cosine) = libm::sincosf(25.0_f32.to_radians());
    let (found, due) = ((third - 2.0 * second + first) / 4.0, 9.81 * (sine - 0.4 * cosine));
    assert!((found / due - 1.0).abs() < 0.05, "{found} m/s² against {due}");
}

#[test]
fn a_mesh_bears_it_whichever_way_it_is_wound_and_its_seams_catch_nothing() {
    let slide = |winding: Option<[usize; 3]>| {
        let mut corpse =
            Corpse::with(&tuning(), Vec3::Y * 0.2, Quat::from_rotation_x(-90.0_f32.to_radians()));
        let vertices =
            Vec::from_iter((0..41 * 41).map(|it| [it / 41 - 20, 0, it % 41 - 20].map(|at| 0.3 * at as f32)));
        let cells = (0..40 * 41).filter(|it| it % 41 < 40);
        let triangles = cells.flat_map(|it| [[it, it + 1, it + 41], [it + 1, it + 42, it + 41]]);
        match winding {
            Some(order) => {
                let wound = Vec::from_iter(triangles.map(|corners| order.map(|corner| corners[corner])));
                corpse.character.add_mesh(&vertices, &wound, Transform::IDENTITY).unwrap()
            }
            None => corpse.character.add_floor(Transform::IDENTITY).unwrap(),
        };
        corpse.character.add_velocity([0.0, 0.0, 6.0]);
        corpse.come_to_rest(|corpse| assert!(corpse.joints().all(|joint| joint.y > 0.0)));
        corpse.hips().z - corpse.root.translation[2]
    };
    let [smooth, upward, downward] = [None, Some([0, 1, 2]), Some([2, 1, 0])].map(slide);
    assert!((upward - smooth).abs() < 0.1 && (downward - smooth).abs() < 0.1, "{smooth} {upward} {downward}");
}

#[test]
fn one_that_sleeps_wakes_when_its_floor_goes_or_rises() {
    let asleep = || {
        let (mut corpse, floor) = Corpse::over_a_floor(Vec3::ZERO, Quat::from_rotation_z(0.3));
        corpse.come_to_rest(|_| {});
        (corpse.hips().y, corpse, floor)
    };
    let (lying, mut corpse, floor) = asleep();
    corpse.character.remove_obstacle(floor);
    (0..30).for_each(|_| corpse.step());
    assert!(corpse.hips().y < lying - 1.0, "{}", corpse.hips());

    let (lying, mut corpse, floor) = asleep();
    for step in 1..=120 {
        let placed = Transform::from_translation([0.0, 0.005 * step as f32, 0.0]);
        corpse.character.move_obstacle(floor, placed).unwrap();
        corpse.step();
    }
    assert!((corpse.hips().y - lying - 0.6).abs() < 0.05, "{}", corpse.hips());
}

#[test]
fn a_sleeper_keeps_its_shape_when_a_prop_wakes_it() {
    let mut game = Game::new(&tuning());
    game.character.go_limp(0.0);
    game.character.add_velocity([1.0, 0.0, 1.0]);
    game.run(360);
    assert!(game.character.is_asleep() && game.world.islands.active_bodies().count() == 0);
    let names = game.skeleton.names().to_vec();
    let places = |game: &Game| Vec::from_iter(names.iter().map(|name| game.position(name)));
    let (lying, above) = (places(&game), game.position("hips") + Vec3::Y * 0.25);
    let feather = RigidBodyBuilder::dynamic().translation(above);
    game.world.insert(feather, ColliderBuilder::ball(0.05).mass(0.01));
    game.run(3);
    assert!(!game.character.is_asleep());
    game.run(120);
    let moved = lying.iter().zip(places(&game)).map(|(then, now)| then.distance(now)).fold(0.0, f32::max);
    assert!(moved < 0.05, "{moved} m");
}

#[test]
fn rays_find_a_sleeper_that_was_thrown_again() {
    let mut game = Game::new(&tuning());
    game.character.go_limp(0.0);
    for _ in 0..2 {
        game.character.add_velocity([4.0, 2.0, 0.0]);
        game.run(400);
        let ray = Ray::new(game.position("hips") + Vec3::Y, Vec3::NEG_Y);
        let (hit, _) = game.world.cast_ray(&ray, 2.0, true, QueryFilter::new()).unwrap();
        assert!(game.character.is_asleep() && game.character.bone_of(hit).is_some());
    }
}

#[test]
fn after_its_first_step_a_fall_allocates_nothing() {
    let (mut corpse, _) = Corpse::over_a_floor(Vec3::Y * 2.0, Quat::from_rotation_z(1.0));
    corpse.step();
    let counted = measure(|| (0..100).for_each(|_| corpse.step()));
    assert!(corpse.hips().y < 0.3 && counted.count_total == 0, "{counted:?}");
}
