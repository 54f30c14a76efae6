//! What the user has open, and the work done on it.

pub mod load;
