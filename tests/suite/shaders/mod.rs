//! The shader path: dialects, traps, limits and the three pictures.
