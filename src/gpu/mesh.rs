//! Draws textured meshes.
