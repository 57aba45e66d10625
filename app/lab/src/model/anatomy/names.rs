//! What a bone's name says about it, in the conventions of the common rigging tools.

use super::role::{Finger, Side};
use LimbKind::{Arm, Leg, Wing};
use heck::ToSnakeCase;
use tonus_formats::{BoneKind, Rig};

/// The kinds of limb that names tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LimbKind {
    Arm,
    Leg,
    Wing,
}

/// A place along a limb, in order from the trunk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Slot {
    /// "Shoulder" and "hip" name the bone before the limb in some rigs, and its first bone in others.
    Girdle,
    /// Just "arm" or "leg".
    Any,
    Upper,
    Lower,
    End,
    Toes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Word {
    Hips,
    Spine,
    Neck,
    Head,
    Jaw,
    Eye,
    Tail,
    Ear,
    Fin,
    /// An antenna or a tentacle.
    Feeler,
    Prop,
    Limb(LimbKind, Slot),
    Finger(Finger),
    /// Hair and clothes, which are never limbs.
    Dressing,
}

/// Everything that one name says.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Label {
    pub side: Option<Side>,
    pub word: Option<Word>,
    /// An IK target, a pole or another control.
    pub control: bool,
    /// It is marked as one of the bones that move the skin.
    pub deformer: bool,
    /// It shares out a limb's twist, corrects its skin or jiggles.
    pub twist: bool,
    /// It only marks where its parent ends.
    pub tip: bool,
    pub metacarpal: bool,
}

/// The first row that a name matches wins: `LeftHandIndex1` is a finger, and `hair_tail` is hair.
const WORDS: &[(Word, &str)] = &[
    (Word::Dressing, "hair ponytail skirt cloth cape cloak coat sleeve scarf ribbon 髪 スカート 袖"),
    (Word::Prop, "prop weapon sword shield gun slot handslot socket attach attachment holster item"),
    (Word::Limb(Wing, Slot::Any), "wing wings 翼 羽"),
    (Word::Limb(Leg, Slot::Toes), "toe toes toebase ball つま先 足先"),
    (Word::Finger(Finger::Thumb), "thumb 親指"),
    (Word::Finger(Finger::Index), "index 人指 人差"),
    (Word::Finger(Finger::Little), "pinky pinkie little 小指"),
    (Word::Finger(Finger::Ring), "ring 薬指"),
    (Word::Limb(Leg, Slot::End), "foot ankle paw hoof tarsus 足首"),
    (Word::Limb(Leg, Slot::Lower), "lowerleg lowleg loleg leglower shin calf knee tibia crus ひざ 膝"),
    (Word::Limb(Leg, Slot::Upper), "upperleg upleg legupper thigh femur 太もも"),
    (Word::Limb(Leg, Slot::Any), "leg foreleg hindleg frontleg backleg 足 脚"),
    (Word::Limb(Arm, Slot::Lower), "lowerarm lowarm loarm armlower forearm elbow radius ひじ 肘"),
    (Word::Limb(Arm, Slot::Upper), "upperarm uparm armupper humerus bicep"),
    (Word::Finger(Finger::Middle), "middle mid 中指"),
    (Word::Limb(Arm, Slot::End), "hand wrist palm 手首"),
    (Word::Limb(Arm, Slot::Any), "arm 腕"),
    (Word::Limb(Arm, Slot::Girdle), "shoulder shldr clavicle collar scapula 肩"),
    (Word::Tail, "tail 尻尾 しっぽ 尾"),
    (Word::Fin, "fin fins flipper flippers dorsal ひれ 鰭"),
    (Word::Ear, "ear 耳"),
    (Word::Feeler, "antenna antennae feeler tentacle"),
    (Word::Eye, "eye 目"),
    (Word::Jaw, "jaw あご 顎"),
    (Word::Head, "head skull 頭"),
    (Word::Neck, "neck lowerneck upperneck 首"),
    (Word::Spine, "spine lowerback upperback chest abdomen torso 上半身"),
    (Word::Hips, "hips hip pelvis 下半身 腰"),
];
const CONTROLS: &str = "ik fk ctrl ctl control pole target pv effector mch org vis tweak ＩＫ ダミー";
const TWISTS: &str = "twist roll share corrective helper adj breast bust 捩";
const TIPS: &str = "end nub tip top site 先";
const FRONT: &str = "front fore foreleg frontleg fl fr lf rf 前";
const LEFT: &str = "left l lf lt lft fl bl hl lb lh 左";
const RIGHT: &str = "right r rf rt rgt fr br hr rb rh 右";

/// Lower-case words, split at separators, digits and capitals: `Bip01LToe0` gives `bip`, `l`, `toe`.
fn split(name: &str) -> Vec<String> {
    let spaced = name.replace(|letter: char| !letter.is_ascii_alphabetic(), " ");
    spaced.to_snake_case().split_terminator('_').map(str::to_owned).collect()
}

/// Parts a side from a word that it runs into, as in `Lefthand` and `rfemur`.
fn split_off_side(word: String) -> Vec<String> {
    let known = |rest: &str| WORDS.iter().any(|(_, list)| list.split(' ').any(|known| known == rest));
    for side in ["left", "right", "l", "r"] {
        let rest = word.strip_prefix(side).or_else(|| word.strip_suffix(side));
        // "rear" is not a right ear.
        if let Some(rest) = rest.filter(|rest| known(rest) && word != "rear") {
            return vec![side.to_owned(), rest.to_owned()];
        }
    }
    vec![word]
}

/// What every name starts with, up to a separator: the character's name, which says nothing about any bone.
fn shared_prefix<'a>(mut names: impl Iterator<Item = &'a str>) -> &'a str {
    let first = names.next().unwrap_or_default();
    let shared = |name: &str| first.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
    let length = names.map(shared).min().unwrap_or(0);
    let separator = first.bytes().take(length).rposition(|byte| b"_-. ".contains(&byte));
    let prefix = separator.map_or("", |last| &first[..=last]);
    // A rig that is only a tail keeps the word.
    if matches!(Label::of(prefix).word, Some(Word::Tail | Word::Ear | Word::Fin)) { "" } else { prefix }
}

impl Label {
    /// One for each bone.
    pub fn of_bones(rig: &Rig) -> Vec<Self> {
        let names = rig.skeleton.names();
        let joints = names.iter().zip(&rig.bone_kinds).filter(|(_, kind)| **kind == BoneKind::Joint);
        let prefix = shared_prefix(joints.map(|(name, _)| name.as_str()));
        names.iter().map(|name| Self::of(name.strip_prefix(prefix).unwrap_or(name))).collect()
    }

    /// Whether a name has one of the words in a list.
    pub fn has_word(name: &str, list: &str) -> bool {
        let words = split(name);
        list.split(' ').any(|known| {
            if known.is_ascii() { words.iter().any(|word| word == known) } else { name.contains(known) }
        })
    }

    pub fn of(name: &str) -> Self {
        let name = name.rsplit([':', '|']).next().unwrap_or(name);
        let mut words: Vec<String> = split(name).into_iter().flat_map(split_off_side).collect();
        let joined: Vec<String> = words.windows(2).map(|pair| pair.concat()).collect();
        let single_count = words.len();
        words.extend(joined);
        let among = |words: &[String], list: &str| {
            list.split(' ').any(|known| {
                if known.is_ascii() { words.iter().any(|word| word == known) } else { name.contains(known) }
            })
        };
        let has = |list: &str| among(&words[..single_count], list);
        let side = match (has(LEFT), has(RIGHT)) {
            (true, false) => Some(Side::Left),
            (false, true) => Some(Side::Right),
            _ => None,
        };
        let word = WORDS.iter().find(|(_, list)| among(&words, list)).map(|&(word, _)| match word {
            Word::Hips if side.is_some() => Word::Limb(Leg, Slot::Girdle),
            Word::Limb(Leg, slot) if has(FRONT) && !has("arm") => Word::Limb(Arm, slot),
            _ => word,
        });
        Self {
            side,
            word,
            control: has(CONTROLS),
            deformer: has("def"),
            twist: has(TWISTS),
            tip: has(TIPS) && !has("つま先 足先"),
            metacarpal: has("metacarpal meta carpal"),
        }
    }

    pub fn limb(&self) -> Option<(LimbKind, Slot)> {
        if let Some(Word::Limb(kind, slot)) = self.word { Some((kind, slot)) } else { None }
    }
}
