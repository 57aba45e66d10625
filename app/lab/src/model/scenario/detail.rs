//! The level of detail at which a scenario is previewed.

use serde::{Deserialize, Serialize};

/// A [`tonus_core::Detail`], as files and the command line name it. The later, the cheaper.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    #[default]
    Full,
    Reduced,
    Keys,
}

impl From<Detail> for tonus_core::Detail {
    fn from(detail: Detail) -> Self {
        match detail {
            Detail::Full => Self::Full,
            Detail::Reduced => Self::Reduced,
            Detail::Keys => Self::KeysOnly,
        }
    }
}
