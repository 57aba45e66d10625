//! Recognising the rig that was tuned in a skeleton that an engine has imported, renamed and turned.

use crate::math::Rigid;
use crate::tuning::layer::Source;
use crate::{Bone, Skeleton, Transform, Tuning};
use glam::{Mat3, Quat, Vec3};
use std::collections::BTreeSet;

/// m, for a character 1.8 m tall: a joint that is off by less was only rounded by an exporter.
pub(super) const SAME_PLACE: f32 = 0.002;

/// A bone that the tuning names, and the skeleton's bone that stands for it.
struct Wanted<'a> {
    name: &'a str,
    /// In rest space. Only the bones of bodies and equipment have one.
    place: Option<Vec3>,
    role: Option<&'a str>,
    found: Option<usize>,
}

impl Tuning {
    /// The same bones, with the names and the placement under which they best fit this tuning. `scale` is the one at
    /// which the game shows the skeleton.
    ///
    /// Importers turn a rig, and rename its bones. A bone is recognised by its name, by that name without its case,
    /// punctuation or prefix, by where it rests, or by its humanoid name, such as `LeftUpperArm`. What still differs is
    /// in [`misfits`](Self::misfits).
    pub fn fit(&self, skeleton: &Skeleton, scale: impl Into<mint::Vector3<f32>>) -> Skeleton {
        let (names, scale) = (skeleton.names(), <[f32; 3]>::from(scale.into()));
        let sized = skeleton.clone().with_placement(Transform { scale, ..Transform::IDENTITY });
        let places: Vec<Vec3> = sized.rest_from_bones().iter().map(|bone| bone.translation.into()).collect();

        let mut wanted = self.wanted_bones();
        for spelling in [str::to_owned, letters, plain] {
            let spelt: Vec<String> = names.iter().map(|name| spelling(name)).collect();
            claim(&mut wanted, names.len(), |it, free| {
                let name = spelling(it.name);
                free.iter().copied().find(|&bone| !name.is_empty() && spelt[bone] == name)
            });
        }
        let has_role =
            |it: &Wanted, bone: usize| it.role.is_some_and(|role| plain(role) == plain(&names[bone]));
        let guess = |it: &Wanted| it.found.or_else(|| (0..names.len()).find(|&bone| has_role(it, bone)));
        let pairs: Vec<_> = wanted.iter().filter_map(|it| Some((it.place?, guess(it)))).collect();
        let tolerance = SAME_PLACE * self.0.ragdoll.size();
        let frame = best_frame(&pairs, &places, Rigid::from(&self.placement()), tolerance);

        claim(&mut wanted, names.len(), |it, free| {
            let place = it.place?;
            let there =
                free.iter().copied().filter(|&bone| frame.point(places[bone]).distance(place) < tolerance);
            // A twist bone rests where its limb does, and has no children.
            there.min_by_key(|&bone| (!has_role(it, bone), !skeleton.parents().contains(&Some(bone))))
        });
        // Godot numbers a bone whose name a mesh has too.
        let is_numbered = |it: &Wanted, bone: usize| {
            names[bone]
                .rsplit_once('_')
                .is_some_and(|(name, number)| name == it.name && number.parse::<u32>().is_ok())
        };
        claim(&mut wanted, names.len(), |it, free| {
            free.iter().copied().find(|&bone| has_role(it, bone) || is_numbered(it, bone))
        });

        let bones = (0..names.len()).map(|bone| {
            let name = wanted.iter().find(|it| it.found == Some(bone)).map_or(&*names[bone], |it| it.name);
            Bone { name: name.to_owned(), parent: skeleton.parents()[bone], rest: skeleton.rest_pose()[bone] }
        });
        Skeleton::new(bones).unwrap_or(sized).with_placement(Transform { scale, ..frame.to_transform() })
    }

    fn wanted_bones(&self) -> Vec<Wanted<'_>> {
        let file = &*self.0;
        let bodies = file.ragdoll.bodies.iter().map(|it| (&it.bone, Some(it.rest), it.role.as_deref()));
        let sockets = file.equipment.iter().map(|it| (&it.bone, Some(it.rest), None));
        let strands = file.ragdoll.bodies.iter().flat_map(|body| &body.strand);
        let sources = file.layers.iter().map(|layer| &layer.source);
        let poses = sources.chain(file.aim.iter().flat_map(|aim| aim.poses.values()));
        let others = (self.riding_and_aiming_bones().into_iter())
            .chain(file.skin.keys())
            .chain(strands.flat_map(|strand| &strand.avoids).map(|it| &it.bone))
            .chain(
                poses
                    .filter_map(|it| if let Source::Pose(turns) = it { Some(turns.keys()) } else { None })
                    .flatten(),
            );
        let mut seen = BTreeSet::new();
        let all = bodies.chain(sockets).chain(others.map(|name| (name, None, None)));
        all.filter(|(name, ..)| seen.insert(*name))
            .map(|(name, place, role)| Wanted { name, place: place.map(Vec3::from), role, found: None })
            .collect()
    }

    pub(super) fn riding_and_aiming_bones(&self) -> BTreeSet<&String> {
        let riders = self.0.ragdoll.bodies.iter().flat_map(|body| &body.riders);
        let aiming = (self.0.aim.iter())
            .flat_map(|aim| aim.arms.values().flat_map(|arm| &arm.bones).chain(&aim.trunk).chain(&aim.head));
        riders.chain(aiming).collect()
    }
}

/// Lets each bone that is still wanted choose among those that nothing has claimed.
fn claim(wanted: &mut [Wanted], bone_count: usize, choose: impl Fn(&Wanted, &[usize]) -> Option<usize>) {
    let mut free: Vec<usize> =
        (0..bone_count).filter(|&bone| wanted.iter().all(|it| it.found != Some(bone))).collect();
    for it in wanted.iter_mut().filter(|it| it.found.is_none()) {
        it.found = choose(it, &free);
        free.retain(|&bone| Some(bone) != it.found);
    }
}

/// The frame that takes `places` to rest space. Each pair is a tuned place, and its bone if that is known.
fn best_frame(pairs: &[(Vec3, Option<usize>)], places: &[Vec3], in_editor: Rigid, tolerance: f32) -> Rigid {
    let miss = |frame: &Rigid| -> f32 {
        let to = |tuned: Vec3, place: &Vec3| frame.point(*place).distance_squared(tuned);
        let nearest = |tuned| places.iter().map(|place| to(tuned, place)).fold(f32::MAX, f32::min);
        pairs
            .iter()
            .map(|&(tuned, bone)| bone.map_or_else(|| nearest(tuned), |it| to(tuned, &places[it])))
            .sum()
    };
    let fits = |frame: &Rigid| miss(frame) <= tolerance * tolerance;
    // The editor's own comes first, so that the file that was tuned gives the editor's bits.
    if fits(&in_editor) {
        return in_editor;
    }
    let axes = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    let square = axes
        .into_iter()
        .flat_map(|x| axes.into_iter().filter(move |y| x.dot(*y) == 0.0).map(move |y| (x, y)));
    let turns =
        square.map(|(x, y)| Rigid::new(Vec3::ZERO, Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))));
    let nearest = turns.chain([in_editor]).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(in_editor);
    let known: Vec<[Vec3; 2]> =
        pairs.iter().filter_map(|&(tuned, bone)| Some([tuned, places[bone?]])).collect();
    // A skeleton of other proportions fits no frame, and is not tilted or lifted to come nearer.
    aligned(&known).filter(|frame| !fits(&nearest) && fits(frame)).unwrap_or(nearest)
}

/// The frame that takes the second of each pair to the first, by the three that span the most.
fn aligned(pairs: &[[Vec3; 2]]) -> Option<Rigid> {
    let origin = pairs.first()?;
    let most = |size: &dyn Fn(Vec3) -> f32| {
        pairs.iter().max_by(|a, b| size(a[0] - origin[0]).total_cmp(&size(b[0] - origin[0])))
    };
    let far = most(&|way| way.length())?;
    let wide = most(&|way| way.cross(far[0] - origin[0]).length())?;
    let frame = |side: usize| {
        let y = (far[side] - origin[side]).try_normalize()?;
        let z = (wide[side] - origin[side]).cross(y).try_normalize()?;
        Some(Rigid::new(origin[side], Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize()))
    };
    Some(frame(0)? * frame(1)?.inverse())
}

/// A name without its case and punctuation.
fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The same without a prefix, such as `mixamorig:`.
pub(super) fn plain(name: &str) -> String {
    letters(name.rsplit([':', '|', '/']).next().unwrap_or(name))
}
