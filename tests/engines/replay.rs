//! A run, a hit and a wall: the editor's take of them, and a script with which a game plays the same.

use super::*;
use glam::{Affine3A, Mat3, Quat, Vec3};
use serde_json::json;
use std::fmt::Write;
use tonus_core::{Skeleton, Transform};
use tonus_lab::take::{Frame, TakeRequest};

/// A take of a loop begins a second early.
pub const PRE_ROLL: usize = 60;
pub const HIT_STEP: usize = 30;
pub const HIT_DIRECTION: Vec3 = Vec3::new(0.6, 0.0, -0.8);
pub const HIT_STRENGTH: f32 = 0.5;
pub const WALL_CENTER: Vec3 = Vec3::new(0.0, 1.5, 4.05);
pub const WALL_HALF: Vec3 = Vec3::new(3.0, 1.5, 0.5);

pub struct Replay {
    pub folder: tempfile::TempDir,
    pub rig: PathBuf,
    pub skeleton: Skeleton,
    /// From the start of the pre-roll: each step's root and pose.
    pub keys: Vec<(Transform, Vec<Transform>)>,
    pub struck: usize,
    pub hit_point: Vec3,
    /// From time 0: where the editor draws each bone.
    drawn: Vec<Vec<Vec3>>,
}

/// How a game measures its world, and the matrix from the editor's to that.
#[derive(Debug, Clone, Copy)]
pub struct Convention(&'static str, Mat3);

pub const GLTF: Convention = Convention("0 0 1", Mat3::IDENTITY);
pub const UNITY: Convention = Convention("0 1 1", Mat3::from_cols(Vec3::NEG_X, Vec3::Y, Vec3::Z));
pub const UNREAL: Convention =
    Convention("1 1 100", Mat3::from_cols_array(&[100.0, 0.0, 0.0, 0.0, 0.0, 100.0, 0.0, 100.0, 0.0]));

fn matrix(it: &Transform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        it.scale.into(),
        Quat::from_array(it.rotation),
        it.translation.into(),
    )
}

impl Convention {
    fn vector(self, vector: Vec3) -> String {
        (self.1 * vector).to_array().map(|it| it.to_string()).join(" ")
    }

    fn transform(self, it: &Transform) -> String {
        let (axes, rotation) = (self.1 * self.1.x_axis.length().recip(), Quat::from_array(it.rotation));
        let (axis, scale) = (axes * rotation.xyz() * axes.determinant(), (axes * Vec3::from(it.scale)).abs());
        let rest = [axis.x, axis.y, axis.z, rotation.w, scale.x, scale.y, scale.z].map(|it| it.to_string());
        format!("{} {}\n", self.vector(it.translation.into()), rest.join(" "))
    }
}

impl Replay {
    pub fn of_the_mannequin() -> Self {
        let folder = folder_with_mannequin();
        Self::new(folder.path().join("mannequin.glb"), folder, "run")
    }

    pub fn of_a_real_rig() -> Self {
        Self::new(real_rig(UAL), tempfile::tempdir().unwrap(), "Jog_Fwd_Loop")
    }

    fn new(rig: PathBuf, folder: tempfile::TempDir, clip: &str) -> Self {
        let project = folder.path().join("hero.tonus");
        output_of(Command::new(program()).arg("new").arg(&rig).arg("-o").arg(&project));
        let mut contents: serde_json::Value =
            serde_json::from_slice(&std::fs::read(&project).unwrap()).unwrap();
        let tuning = tonus_lab::Document::open(&project).unwrap().tuning().unwrap();
        let bodies = &tonus_core::authoring::file(&tuning).ragdoll.bodies;
        let body = bodies.iter().position(|it| it.role.as_deref() == Some("chest")).unwrap();
        let hit = json!({"bone": bodies[body].bone, "direction": HIT_DIRECTION, "strength": HIT_STRENGTH, "point": [0, 0, 0]});
        let speeds = [(0.0, 3), (1.0, 3), (1.2, 0)]
            .map(|(time, speed)| json!({"time": time, "velocity": [0, 0, speed]}));
        contents["scenarios"] = json!([{
            "name": "replay", "clip": clip, "length": {"seconds": 2.5}, "keeps_root": true, "path": {"keys": speeds},
            "statics": [{"name": "wall", "center": WALL_CENTER, "half": WALL_HALF}],
            "cues": [{"time": HIT_STEP as f32 / 60.0, "action": {"hit": hit}}],
        }]);
        std::fs::write(&project, contents.to_string()).unwrap();
        let document = tonus_lab::Document::open(&project).unwrap();
        export(&document, folder.path().join("hero.tuning.json"));
        let take =
            simulate(&document, &TakeRequest { scenario: Some("replay".into()), ..TakeRequest::default() });

        let file = tonus_formats::load(&rig).unwrap();
        let (clip, skeleton) = (file.clips.iter().find(|it| it.name() == clip).unwrap(), file.skeleton);
        let keys = (-(PRE_ROLL as i32)..=150).map(|step| {
            let (mut pose, time) = (skeleton.rest_pose().to_vec(), f64::from(step) / 60.0);
            clip.sample(time.rem_euclid(clip.duration().into()) as f32, &mut pose);
            (take.shot.path.at(time).to_transform(), pose)
        });
        let mut frame = Frame::default();
        take.frame(HIT_STEP as f64 / 60.0, &mut frame);
        let hit_point = frame.detail().states[body].simulated.position;
        let places = |bones: &[Affine3A]| Vec::from_iter(bones.iter().map(|it| Vec3::from(it.translation)));
        let strays =
            per_frame(&take, |it| furthest(&places(it.detail().bones), &places(it.detail().ghost_bones)));
        let most = |steps: std::ops::Range<usize>| strays[steps].iter().copied().fold(0.0, f32::max);
        assert!(
            most(HIT_STEP..50) > 0.04 && most(90..150) > 0.1,
            "the hit or the wall does not show: {strays:?}"
        );
        let (drawn, keys) = (per_frame(&take, |it| places(it.detail().bones)), keys.collect());
        let struck = skeleton.find(&bodies[body].bone).unwrap();
        Self {
            folder,
            rig,
            skeleton: skeleton.with_placement(tuning.placement()),
            keys,
            struck,
            hit_point,
            drawn,
        }
    }

    pub fn tuning(&self) -> PathBuf {
        self.folder.path().join("hero.tuning.json")
    }

    /// The place of the skeleton itself, which is turned as its file has it.
    fn place(&self, root: &Transform) -> Transform {
        tonus_core::authoring::from_affine(&(matrix(root) * matrix(&self.skeleton.placement())))
    }

    /// As an importer might, it lists the bones backward and respells their names.
    fn script(&self, convention: Convention) -> String {
        let (skeleton, wall) = (&self.skeleton, Transform::from_translation(WALL_CENTER.to_array()));
        let last = skeleton.bone_count() - 1;
        let mut script = format!(
            "{} {} {}{}\n",
            convention.0,
            convention.vector(WALL_HALF),
            convention.transform(&wall),
            last + 1
        );
        for bone in (0..=last).rev() {
            let name = skeleton.names()[bone].replace([' ', '.', '-'], "_").to_uppercase();
            let parent = skeleton.parents()[bone].map_or(-1, |parent| (last - parent) as i32);
            write!(script, "{name} {parent} {}", convention.transform(&skeleton.rest_pose()[bone])).unwrap();
        }
        writeln!(script, "{} {}", skeleton.placement().scale[0], self.keys.len()).unwrap();
        for (step, (root, pose)) in self.keys.iter().enumerate() {
            script.extend(
                [&self.place(root)].into_iter().chain(pose.iter().rev()).map(|it| convention.transform(it)),
            );
            let [point, direction] = [self.hit_point, HIT_DIRECTION].map(|it| convention.vector(it));
            let hit = format!("{} {point} {direction} {HIT_STRENGTH}\n", last - self.struck);
            script += if step == PRE_ROLL + HIT_STEP + 1 { &hit } else { "-1\n" };
        }
        script
    }

    /// Has a game play the script, and print each step's pose.
    pub fn assert_followed_by(&self, game: &mut Command, convention: Convention) {
        let script = self.folder.path().join("script");
        std::fs::write(&script, self.script(convention)).unwrap();
        let printed = output_of(game.arg(self.tuning()).stdin(reading(&script)));
        let numbers = Vec::from_iter(printed.split_whitespace().map(|it| it.parse::<f32>().unwrap()));
        let (to_game, poses) =
            (Affine3A::from_mat3(convention.1), numbers.chunks(10 * self.skeleton.bone_count()));
        let shown = poses.zip(&self.keys).map(|(pose, (root, _))| {
            let mut bones: Vec<Affine3A> = Vec::new();
            for (it, parent) in pose.rchunks(10).zip(self.skeleton.parents()) {
                let (place, turn, scale) =
                    (Vec3::from_slice(it), Quat::from_slice(&it[3..]), Vec3::from_slice(&it[7..]));
                let local = to_game.inverse()
                    * Affine3A::from_scale_rotation_translation(scale, turn, place)
                    * to_game;
                bones.push(parent.map_or(matrix(&self.place(root)), |parent| bones[parent]) * local);
            }
            Vec::from_iter(bones.iter().enumerate().map(|(bone, it)| (bone, it.translation.into())))
        });
        self.assert_near(shown.skip(PRE_ROLL).collect(), &format!("{game:?} in {}", convention.0));
    }

    /// From time 0, each step's bones with their places.
    pub fn assert_near(&self, shown: Vec<Vec<(usize, Vec3)>>, who: &str) {
        assert!(
            shown.len() == self.drawn.len() && shown.iter().all(|it| it.len() >= 20),
            "{who}: {} steps",
            shown.len()
        );
        let off = |(shown, drawn): (&Vec<(usize, Vec3)>, &Vec<Vec3>)| {
            let (own, editors): (Vec<_>, Vec<_>) =
                shown.iter().map(|&(bone, place)| (place, drawn[bone])).unzip();
            furthest(&own, &editors)
        };
        let off = Vec::from_iter(shown.iter().zip(&self.drawn).map(off));
        println!("{who}: {:.4} mm", 1e3 * off.iter().copied().fold(0.0, f32::max));
        assert!(off.iter().all(|&it| it < 1e-3), "{who}: {off:?}");
    }
}

fn furthest(these: &[Vec3], those: &[Vec3]) -> f32 {
    these.iter().zip(those).map(|(a, b)| a.distance(*b)).max_by(f32::total_cmp).unwrap()
}
