//! Meshes and the fence.
