//! What the Fence and Mesh workspaces have set.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::mesh::Look;
use crate::mesh::fence::FenceSettings;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FenceSetup {
    pub path: FenceSettings,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MeshSetup {
    /// Without one, the sample is shown.
    pub file: Option<PathBuf>,
    pub look: Look,
}
