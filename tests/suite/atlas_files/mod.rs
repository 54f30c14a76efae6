//! Atlas import and export, and the static packer.
