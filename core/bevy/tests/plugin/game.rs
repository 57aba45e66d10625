//! A headless game with one character, whose frames have the length that the test says.

use bevy_animation::graph::{AnimationGraph, AnimationGraphHandle, AnimationNodeIndex};
use bevy_animation::{ActiveAnimation, AnimationClip, AnimationPlayer, AnimationPlugin};
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_gltf::{Gltf, GltfPlugin};
use bevy_math::Vec3;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy, Virtual};
use bevy_tonus::{Action, CharacterEvent, Obstacle, Physical, Simulation, TonusPlugin, Trouble, TuningAsset};
use bevy_transform::prelude::*;
use bevy_world_serialization::{WorldAssetRoot, WorldSerializationPlugin};
use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

/// Files load on another thread. This only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Game {
    pub app: App,
    pub hero: Entity,
    pub floor: Entity,
    pub tuning: Handle<TuningAsset>,
    pub events: Vec<CharacterEvent>,
    pub troubles: Vec<String>,
    /// Each clip's node and length.
    pub clips: HashMap<String, (AnimationNodeIndex, f32)>,
    player: Entity,
    frame: Duration,
}

impl Game {
    /// The folder's `hero.glb` on a floor, loaded and not yet physical. Frames and ticks are both 1/60 s.
    pub fn new(folder: &Path) -> Self {
        let mut app = App::new();
        app.world().resource::<AppTypeRegistry>().write().register_derived_types();
        let assets = AssetPlugin { file_path: folder.to_str().unwrap().into(), ..AssetPlugin::default() };
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, assets))
            .add_plugins((
                WorldSerializationPlugin,
                bevy_mesh::MeshPlugin,
                GltfPlugin::default(),
                AnimationPlugin,
            ))
            .add_plugins(TonusPlugin)
            .init_asset::<bevy_image::Image>();
        app.finish();
        let server = app.world().resource::<AssetServer>().clone();
        let (file, tuning): (Handle<Gltf>, _) = (server.load("hero.glb"), server.load("hero.tuning.json"));
        let (hero, floor) = (app.world_mut().spawn_empty().id(), app.world_mut().spawn(Obstacle::Floor).id());
        let (events, troubles, clips, frame) = Default::default();
        let mut game = Self { app, hero, floor, tuning, events, troubles, clips, player: hero, frame };
        game.set_rates(60.0, 60.0);
        game.wait_until(|game| server.is_loaded_with_dependencies(&file) && server.is_loaded(&game.tuning));

        let world = game.app.world_mut();
        let (file, mut graph) = (world.resource::<Assets<Gltf>>().get(&file).unwrap(), AnimationGraph::new());
        for (name, clip) in &file.named_animations {
            let seconds = world.resource::<Assets<AnimationClip>>().get(clip).unwrap().duration();
            game.clips.insert(name.to_string(), (graph.add_clip(clip.clone(), 1.0, graph.root), seconds));
        }
        let scene = WorldAssetRoot(file.scenes[0].clone());
        let graph = AnimationGraphHandle(world.resource_mut::<Assets<AnimationGraph>>().add(graph));
        world.entity_mut(hero).insert(scene);
        game.run(2);
        let world = game.app.world_mut();
        game.player = world.query_filtered::<Entity, With<AnimationPlayer>>().single(world).unwrap();
        world.entity_mut(game.player).insert(graph);
        game.run(2);
        game
    }

    /// The same, physical and playing a clip over and over.
    pub fn playing(folder: &Path, clip: &str) -> Self {
        let mut game = Self::new(folder);
        game.play(clip).repeat();
        game.make_physical();
        game.run(1);
        game
    }

    pub fn set_rates(&mut self, frames: f64, ticks: f64) {
        self.frame = Duration::from_secs_f64(1.0 / frames);
        self.app.world_mut().resource_mut::<Time<Fixed>>().set_timestep_hz(ticks);
    }

    pub fn make_physical(&mut self) {
        self.app.world_mut().entity_mut(self.hero).insert(Physical(self.tuning.clone()));
    }

    pub fn player(&mut self) -> &mut AnimationPlayer {
        self.app.world_mut().get_mut::<AnimationPlayer>(self.player).unwrap().into_inner()
    }

    pub fn play(&mut self, clip: &str) -> &mut ActiveAnimation {
        let (node, _) = self.clips[clip];
        self.player().stop_all().start(node)
    }

    pub fn cue(&mut self, action: Action) {
        self.app.world_mut().write_message(action.to(self.hero));
    }

    /// Sends every body along +X at 3 m/s.
    pub fn shove(&mut self) {
        let mut simulation = self.app.world_mut().get_mut::<Simulation>(self.hero).unwrap();
        simulation.character_mut().unwrap().add_velocity([3.0, 0.0, 0.0]);
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.update(self.frame));
    }

    /// One frame that is as long as that, with every tick in it.
    pub fn pass(&mut self, length: Duration) {
        self.app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(length);
        self.update(length);
    }

    /// Runs frames in which no time passes.
    pub fn wait_until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "still waiting; the troubles are {:?}", self.troubles);
            std::thread::sleep(Duration::from_millis(10));
            self.update(Duration::ZERO);
        }
    }

    fn update(&mut self, length: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(length)).update();
        let world = self.app.world_mut();
        self.events.extend(world.resource_mut::<Messages<CharacterEvent>>().drain());
        self.troubles
            .extend(world.resource_mut::<Messages<Trouble>>().drain().map(|trouble| trouble.message));
    }

    pub fn simulation(&self) -> &Simulation {
        self.app.world().get(self.hero).unwrap()
    }

    pub fn transform(&mut self, entity: Entity) -> &mut Transform {
        self.app.world_mut().get_mut::<Transform>(entity).unwrap().into_inner()
    }

    /// Where the renderer would have a bone.
    pub fn at(&self, bone: &str) -> Vec3 {
        let bone = self.simulation().bone(bone).unwrap_or_else(|| panic!("no {bone}: {:?}", self.troubles));
        self.app.world().get::<GlobalTransform>(bone).unwrap().translation()
    }
}
