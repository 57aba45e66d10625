//! The mannequin in a yard. Walk it into the wall or the turning bar, hit it, knock it down and get it up.
//!
//! The crate's README says how to write `assets/` and run this. Export the tuning again while it runs, and the
//! character changes.

use bevy::animation::RepeatAnimation;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_tonus::{Action, Cue, Obstacle, Physical, Simulation, TonusPlugin};
use std::collections::HashMap;
use std::time::Duration;

const KEYS: &str = "Arrows: walk   H: hit   K: knock down   Space: get up   1, 2: tight, natural";
/// m/s, as the clip was made.
const WALK_SPEED: f32 = 1.25;
/// rad/s.
const TURN_SPEED: f32 = 2.5;
const BAR_SPEED: f32 = 0.7;
const FADE: Duration = Duration::from_millis(250);

#[derive(Component)]
struct Bar;

#[derive(Resource)]
struct Rig(Handle<Gltf>);

#[derive(Component)]
struct Clips(HashMap<Box<str>, AnimationNodeIndex>);

fn main() -> AppExit {
    let primary_window = Some(Window { title: KEYS.into(), ..default() });
    App::new()
        .add_plugins((DefaultPlugins.set(WindowPlugin { primary_window, ..default() }), TonusPlugin))
        .insert_resource(ClearColor(Color::srgb(0.11, 0.12, 0.14)))
        .insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() })
        .add_systems(Startup, (spawn_hero, spawn_yard))
        .add_systems(Update, (add_clips, play, turn_bar))
        .run()
}

fn spawn_hero(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(Rig(assets.load("mannequin.glb")));
    commands.spawn((
        WorldAssetRoot(assets.load("mannequin.glb#Scene0")),
        Physical(assets.load("mannequin.tuning.json")),
    ));
}

fn spawn_yard(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut paints: ResMut<Assets<StandardMaterial>>,
) {
    let mut block = |size: Vec3, color: Color| {
        let paint = StandardMaterial { base_color: color, perceptual_roughness: 0.9, ..default() };
        (
            Obstacle::Cuboid(size),
            Mesh3d(meshes.add(Cuboid::from_size(size))),
            MeshMaterial3d(paints.add(paint)),
        )
    };
    let (ground, stone) = (Color::srgb(0.3, 0.32, 0.36), Color::srgb(0.5, 0.53, 0.58));
    commands.spawn((block(Vec3::new(60.0, 1.0, 60.0), ground), Transform::from_xyz(0.0, -0.5, 0.0)));
    commands.spawn((block(Vec3::new(0.4, 2.2, 3.0), stone), Transform::from_xyz(-2.2, 1.1, 0.0)));
    commands.spawn((block(Vec3::new(0.2, 1.4, 0.2), stone), Transform::from_xyz(1.9, 0.7, -0.5)));
    let bar = block(Vec3::new(2.4, 0.14, 0.14), Color::srgb(0.95, 0.55, 0.2));
    commands.spawn((Bar, bar, Transform::from_xyz(1.9, 1.45, -0.5)));

    let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 5.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let view = Transform::from_xyz(0.8, 2.4, 5.5).looking_at(Vec3::Y * 0.8, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, view));
}

fn add_clips(
    players: Query<Entity, (With<AnimationPlayer>, Without<Clips>)>,
    (rig, files): (Res<Rig>, Res<Assets<Gltf>>),
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut commands: Commands,
) {
    let Some((player, file)) = players.iter().next().zip(files.get(&rig.0)) else { return };
    let (graph, nodes) = AnimationGraph::from_clips(file.named_animations.values().cloned());
    let clips = Clips(file.named_animations.keys().cloned().zip(nodes).collect());
    commands.entity(player).insert((
        clips,
        AnimationGraphHandle(graphs.add(graph)),
        AnimationTransitions::new(),
    ));
}

fn play(
    hero: Single<(Entity, &Simulation, &mut Transform)>,
    animation: Single<(&mut AnimationPlayer, &mut AnimationTransitions, &Clips)>,
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    mut cues: MessageWriter<Cue>,
) {
    let (hero, simulation, mut transform) = hero.into_inner();
    let (mut player, mut transitions, Clips(clips)) = animation.into_inner();
    let Some(character) = simulation.character() else { return };
    // The mannequin faces +Z, which Bevy calls back.
    let ahead = *transform.back();
    for key in keys.get_just_pressed() {
        let action = match key {
            KeyCode::KeyH => Action::react("flinch", "chest", -ahead),
            KeyCode::KeyK => Action::react("death", "head", -ahead),
            KeyCode::Digit1 => Action::set_profile("tight", 0.3),
            KeyCode::Digit2 => Action::set_profile("natural", 0.3),
            KeyCode::Space if character.is_limp() => {
                let clip = if character.is_face_up() { "get_up_back" } else { "get_up_front" };
                *transitions = AnimationTransitions::new();
                transitions.play(player.stop_all(), clips[clip], Duration::ZERO);
                Action::GetUp { seconds: 0.6 }
            }
            _ => continue,
        };
        cues.write(action.to(hero));
    }

    let main = transitions.get_main_animation();
    let playing = main.and_then(|clip| player.animation(clip));
    let is_getting_up =
        playing.is_some_and(|it| it.repeat_mode() == RepeatAnimation::Never && !it.is_finished());
    if character.is_limp() || is_getting_up {
        return;
    }
    let held = |key| f32::from(keys.pressed(key)) * time.delta_secs();
    transform.rotate_y(TURN_SPEED * (held(KeyCode::ArrowLeft) - held(KeyCode::ArrowRight)));
    transform.translation += ahead * WALK_SPEED * held(KeyCode::ArrowUp);
    let clip = clips[if keys.pressed(KeyCode::ArrowUp) { "walk" } else { "idle" }];
    if main != Some(clip) {
        transitions.play(&mut player, clip, FADE).repeat();
    }
}

fn turn_bar(mut bar: Single<&mut Transform, With<Bar>>, time: Res<Time>) {
    bar.rotate_y(BAR_SPEED * time.delta_secs());
}
