//! The Mesh workspace.

use super::app::{Outbox, Shared};
use super::command::Command;
use crate::project::Document;
use crate::project::job::Wake;

pub struct MeshWorkspace;

impl MeshWorkspace {
    pub fn new(_: &Wake) -> Self {
        Self
    }

    pub fn is_busy(&self) -> bool {
        false
    }

    pub fn run(&mut self, _: Command, _: &Document, _: &mut Outbox) {}

    pub fn show(&mut self, ui: &mut egui::Ui, _: Shared) {
        egui::CentralPanel::default().show(ui, |_| {});
    }

    /// The files to watch.
    pub fn files(&self) -> Vec<std::path::PathBuf> {
        Vec::new()
    }
}
