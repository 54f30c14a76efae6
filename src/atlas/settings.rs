//! Which atlas loose images go to, and how it is made.

use serde::{Deserialize, Serialize};

use super::dynamic::DynamicOptions;
use super::static_atlas::StaticOptions;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AtlasKind {
    #[default]
    Dynamic,
    Static,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AtlasSettings {
    pub kind: AtlasKind,
    pub dynamic: DynamicOptions,
    #[serde(rename = "static")]
    pub packing: StaticOptions,
}
