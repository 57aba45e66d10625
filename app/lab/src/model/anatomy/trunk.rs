//! Finds the hips, spine, neck, head, tail and ears, once the limbs are known.

use super::geometry::{best, mean};
use super::names::Word;
use super::outline::Outline;
use super::role::{Part, Role, Side};
use super::stance::Stance;
use crate::model::hierarchy::Hierarchy;
use glam::Vec3;

pub(super) fn assign_trunk(outline: &Outline, stance: &Stance, roles: &mut [Option<Role>]) {
    let both = |part| Side::BOTH.iter().filter_map(|&side| Role::Sided(side, part).find(roles)).collect();
    let (thighs, arms): (Vec<usize>, Vec<usize>) = (both(Part::UpperLeg), both(Part::UpperArm));
    let pairs = stance.legs.iter().chain(&stance.arms).chain(stance.others.iter().map(|(pair, _)| pair));
    let limb_roots: Vec<usize> = pairs.flat_map(|pair| &pair.chains).map(|chain| chain.bones[0]).collect();
    let mut central = vec![false; roles.len()];
    for &bone in &outline.bones {
        let under_limb = outline.parent[bone].is_some_and(|parent| !central[parent]);
        central[bone] = !under_limb && !limb_roots.contains(&bone) && roles[bone].is_none();
    }
    let middle = |bones: &[usize]| mean(bones.iter().map(|&bone| outline.at(bone)));
    let trunk = Trunk { outline, stance, central, seat: middle(&thighs), shoulders: middle(&arms) };

    let head = outline.named(Word::Head).or_else(|| trunk.unnamed_head(&limb_roots));
    let Some(hips) = trunk.hips(&thighs, head) else { return };
    roles[hips] = Some(Role::Hips);
    let top =
        head.or_else(|| outline.common_ancestor(arms.iter().copied())).filter(|&top| roles[top].is_none());
    if let Some(top) = top {
        let fork = outline.common_ancestor([hips, top]);
        let mut back: Vec<usize> = outline.lineage(top).take_while(|&bone| Some(bone) != fork).collect();
        back.reverse();
        if head.is_some() && back.pop().is_some() {
            roles[top] = Some(Role::Head);
            let carries_limb =
                |&bone: &usize| limb_roots.iter().any(|&root| outline.parent[root] == Some(bone));
            let chest = back.iter().copied().rfind(carries_limb);
            if let Some(neck) = trunk.neck(&back, chest) {
                roles[back[neck]] = Some(Role::Neck);
                back.truncate(neck);
            }
        }
        trunk.spine(&back, hips, top, roles);
    }
    trunk.unnamed_tail(hips, roles);
}

struct Trunk<'a> {
    outline: &'a Outline<'a>,
    stance: &'a Stance,
    /// Per bone, whether it is in the outline and outside every limb.
    central: Vec<bool>,
    /// Between the thighs.
    seat: Option<Vec3>,
    /// Between the upper arms.
    shoulders: Option<Vec3>,
}

impl Trunk<'_> {
    fn central_bones(&self) -> impl Iterator<Item = usize> {
        self.outline.bones.iter().copied().filter(|&bone| self.central[bone])
    }

    fn leg_length(&self) -> f32 {
        self.stance.legs.as_ref().map_or(self.outline.size / 2.0, |legs| legs.length())
    }

    /// The bone that carries both legs, and the spine too if one nearby does.
    fn hips(&self, thighs: &[usize], head: Option<usize>) -> Option<usize> {
        let outline = self.outline;
        let named = outline.named(Word::Hips);
        let fork = outline.common_ancestor(thighs.iter().copied());
        let fork = fork.and_then(|fork| outline.lineage(fork).find(|&bone| self.central[bone]));
        let (Some(fork), Some(seat)) = (fork, self.seat) else {
            let nearest = |seat: Vec3| best(self.central_bones(), |&bone| -outline.at(bone).distance(seat));
            return named.or_else(|| self.seat.and_then(nearest)).or_else(|| self.central_bones().next());
        };
        let off = |bone: usize| outline.at(bone).distance(seat) / self.leg_length();
        let near = || outline.lineage(fork).take_while(|&bone| off(bone) < 0.35);
        let carries_head = |&bone: &usize| head.is_none_or(|head| outline.descends(head, bone));
        let on_the_floor = (seat - outline.at(fork)).dot(self.stance.up) > 0.6 * self.leg_length();
        let by_name =
            near().filter(|&bone| outline.word(bone) == Some(Word::Hips)).filter(carries_head).last();
        // 3ds Max's Biped hangs the thighs from the first bone of the spine.
        let nearest = || {
            let closest = near().filter(carries_head).map(off).reduce(f32::min)?;
            near().filter(carries_head).find(|&bone| off(bone) < closest + 0.03)
        };
        by_name.or_else(nearest).or(named.filter(|_| on_the_floor)).or(Some(fork))
    }

    /// The bulkiest bone on the way from the shoulders to the front or top of the creature.
    fn unnamed_head(&self, limb_roots: &[usize]) -> Option<usize> {
        let (outline, stance) = (self.outline, self.stance);
        let seat = self.seat?;
        let along_back = self.shoulders.and_then(|shoulders| (shoulders - seat).try_normalize());
        let ahead = along_back.unwrap_or(stance.forward) + 0.5 * stance.up;
        let middle = |bone: usize| outline.skin[bone].center().unwrap_or(outline.at(bone));
        let end = best(self.central_bones(), |&bone| middle(bone).dot(ahead))?;
        let carries_limb = outline.leads_to(|bone| limb_roots.contains(&bone));
        let mut path: Vec<usize> = outline.lineage(end).take_while(|&bone| !carries_limb[bone]).collect();
        path.retain(|&bone| !outline.is_tip[bone]);
        if path.iter().any(|&bone| !outline.skin[bone].is_empty()) {
            // A long neck is slim, so the middle dimension tells it from a head.
            let bulk = |bone: usize| {
                let size = outline.skin[bone].size();
                size.element_sum() - size.max_element() - size.min_element()
            };
            let neck_and_head = &path[..path.len().saturating_sub(1).max(1)];
            let forks = neck_and_head.iter().copied().rfind(|&bone| outline.children[bone].len() > 1);
            let most = neck_and_head.iter().map(|&bone| bulk(bone)).fold(0.0, f32::max);
            let mut bulky = neck_and_head.iter().copied().filter(|&bone| bulk(bone) >= 0.7 * most);
            return forks.or_else(|| if stance.on_all_fours { bulky.next() } else { bulky.next_back() });
        }
        let forks = path.iter().copied().rfind(|&bone| outline.children[bone].len() > 1);
        let length = |a: usize, b: usize| outline.at(a).distance(outline.at(b));
        // An unmarked end bone is further from the head than the head is from the neck.
        let is_head_under = |crown: usize, head: usize| {
            let past_shoulders = (outline.at(head) - self.shoulders.unwrap_or(seat)).dot(ahead.normalize());
            past_shoulders > 0.1 * self.leg_length()
                && outline.parent[head].is_some_and(|neck| length(crown, head) > 1.3 * length(head, neck))
        };
        forks.or(match path[..] {
            [crown, head, ..] if !outline.is_tip[end] && is_head_under(crown, head) => Some(head),
            _ => path.first().copied(),
        })
    }

    /// Where in `back`, the bones between hips and head, the neck starts. `chest` carries the arms.
    fn neck(&self, back: &[usize], chest: Option<usize>) -> Option<usize> {
        let outline = self.outline;
        if let Some(named) = back.iter().position(|&bone| outline.word(bone) == Some(Word::Neck)) {
            return Some(named);
        }
        let last = back.len().checked_sub(1)?;
        let (Some(seat), Some(shoulders)) = (self.seat, self.shoulders) else {
            let after_chest = chest.and_then(|chest| back.iter().position(|&bone| bone == chest));
            return Some(after_chest.map_or(last, |chest| chest + 1)).filter(|&neck| neck <= last);
        };
        let progress =
            |bone: usize| (outline.at(bone) - seat).dot(shoulders - seat) / seat.distance_squared(shoulders);
        let past_chest = |bone: usize| match chest {
            // Biped hangs the collar bones from the neck.
            Some(chest) => {
                outline.is_after(bone, chest)
                    || bone == chest && bone == back[last] && last > 2 && progress(bone) > 1.05
            }
            None => progress(bone) > 1.02,
        };
        back.iter().position(|&bone| past_chest(bone))
    }

    /// Gives up to three bones of the back their roles, spaced as evenly as they allow.
    fn spine(&self, back: &[usize], hips: usize, top: usize, roles: &mut [Option<Role>]) {
        let outline = self.outline;
        let end = outline.at(Role::Neck.find(roles).unwrap_or(top));
        let span = outline.at(hips).distance(end);
        let mut bones: Vec<usize> = back.to_vec();
        if bones.len() > 1 {
            bones.retain(|&bone| outline.word(bone) != Some(Word::Hips));
        }
        if bones.len() > 3 {
            let mut chosen = Vec::new();
            for (index, share) in [0.8, 0.55, 0.3].into_iter().enumerate() {
                let after = chosen.last().map_or(0, |last| last + 1);
                let miss = |&at: &usize| -(outline.at(bones[at]).distance(end) - share * span).abs();
                chosen.extend(best(after..bones.len() - (2 - index), miss));
            }
            bones = chosen.into_iter().map(|index| bones[index]).collect();
        }
        for (bone, role) in bones.into_iter().zip(Role::SPINE) {
            roles[bone].get_or_insert(role);
        }
    }

    /// The longest run of central bones that leaves the hips backward, unless a tail is named.
    fn unnamed_tail(&self, hips: usize, roles: &mut [Option<Role>]) {
        let outline = self.outline;
        if outline.bones.iter().any(|&bone| outline.word(bone) == Some(Word::Tail)) {
            return;
        }
        let behind =
            |bone: usize| (self.seat.unwrap_or(outline.at(hips)) - outline.at(bone)).dot(self.stance.forward);
        let carries_role = outline.leads_to(|bone| roles[bone].is_some());
        let starts = self.central_bones().filter(|&bone| {
            let from_rump = outline.parent[bone].is_some_and(|parent| {
                carries_role[parent] && (parent == hips || outline.parent[parent] == Some(hips))
            });
            from_rump && !carries_role[bone] && matches!(outline.word(bone), None | Some(Word::Spine))
        });
        let extent = |&start: &usize| {
            let last = outline.path_from(start).last().unwrap_or(start);
            let skin = outline.skin_end(last).map(|end| (outline.at(last) - end).dot(self.stance.forward));
            skin.map_or(behind(last), |skin| behind(last) + skin)
        };
        let least = if self.stance.on_all_fours { 0.15 } else { 0.3 } * self.leg_length();
        if let Some(start) = best(starts, extent).filter(|start| extent(start) > least) {
            outline.joints_from(start).for_each(|bone| roles[bone] = Some(Role::Tail));
        }
    }
}
