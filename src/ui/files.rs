//! Asking for a path: through the system's dialog, or in a field of our own where there is none.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Ui;
use rust_i18n::t;

use super::widgets::{self, Icon};
use crate::atlas::export::ExportOptions;
use crate::atlas::format::Format;
use crate::disk;
use crate::project::job::Task;
use crate::project::{Action, Session, ShaderSource, file};
use crate::sprite::{Texels, codec};

/// rfd reports a missing dialog just as it reports Cancel, but sooner than anybody could click.
const TOO_QUICK: Duration = Duration::from_millis(400);

/// What a path is wanted for.
#[derive(Clone, Debug)]
pub enum Purpose {
    Open,
    OpenFolder,
    Texture(String),
    SaveProject,
    SaveShader { name: String },
    Export(Format, ExportOptions),
    Write { name: String, bytes: Arc<[u8]> },
    Picture { name: String, texels: Arc<Texels> },
}

impl Purpose {
    /// The name to suggest, if a file is to be written.
    fn new_name(&self) -> Option<String> {
        match self {
            Self::Open | Self::OpenFolder | Self::Texture(_) => None,
            Self::SaveProject => Some(format!("project.{}", file::EXTENSION)),
            Self::Export(format, _) => Some(format!("atlas.{}", format.extension())),
            Self::SaveShader { name } | Self::Write { name, .. } | Self::Picture { name, .. } => Some(name.clone()),
        }
    }

    /// Where a new file most likely belongs: code beside the shader, and the rest beside the project or its sprites.
    fn folder(&self, session: &Session) -> Option<PathBuf> {
        let document = &session.document;
        let shader = if let ShaderSource::File(path) = &document.shader().source { Some(&**path) } else { None };
        let project = session.path.as_deref().or_else(|| document.entries.iter().find_map(|entry| entry.origin.file()));
        let is_code = matches!(self, Self::SaveShader { .. } | Self::Write { .. });
        let file = if is_code { shader.or(project) } else { project.or(shader) };
        Some(file.or(document.mesh.file.as_deref())?.parent()?.into())
    }

    /// A name with no extension gets the suggested one's.
    fn completed(&self, path: PathBuf) -> PathBuf {
        let suggested = self.new_name().filter(|_| path.extension().is_none());
        suggested.and_then(|name| Some(path.with_extension(Path::new(&name).extension()?))).unwrap_or(path)
    }

    fn action(self, paths: Vec<PathBuf>) -> Action {
        let first = self.completed(disk::absolute(&paths[0]));
        match self {
            Self::Open | Self::OpenFolder => Action::Open(paths),
            Self::Texture(name) => Action::SetTexture(name, first),
            Self::SaveProject => Action::SaveProject(first),
            Self::SaveShader { .. } => Action::SaveDraft(Some(first)),
            Self::Export(chosen, options) => {
                // No engine reads JSON from an `.atlas` file: the name has the last word.
                let named = Format::for_path(&first).filter(|named| named.extension() != chosen.extension());
                Action::Export(first, named.unwrap_or(chosen), options)
            }
            Self::Write { bytes, .. } => Action::WriteFile(first, bytes),
            Self::Picture { texels, .. } => Action::WritePicture(first, texels),
        }
    }
}

/// Paths as people paste them: a line each, perhaps quoted, from `~`, or as `file://` addresses.
pub fn paths_in(text: &str) -> Vec<PathBuf> {
    let path = |line: &str| match (line.strip_prefix("~/").zip(std::env::home_dir()), url::Url::parse(line)) {
        (Some((below, home)), _) => home.join(below),
        (_, Ok(address)) if address.scheme() == "file" => address.to_file_path().unwrap_or_else(|()| line.into()),
        _ => line.into(),
    };
    text.lines().map(|line| line.trim().trim_matches(['"', '\''])).filter(|line| !line.is_empty()).map(path).collect()
}

enum Asking {
    System(Task<(Vec<PathBuf>, Duration)>),
    Typed { text: String, is_new: bool },
}

pub struct Files {
    uses_system_dialogs: bool,
    asking: Option<(Purpose, Asking)>,
}

impl Files {
    pub fn new(uses_system_dialogs: bool) -> Self {
        Self { uses_system_dialogs, asking: None }
    }

    pub fn is_asking(&self) -> bool {
        self.asking.is_some()
    }

    pub fn ask(&mut self, purpose: Purpose, session: &Session) {
        if !self.uses_system_dialogs {
            return self.ask_typed(purpose, session);
        }
        // macOS wants the dialog made on the main thread. Only the waiting happens elsewhere.
        let dialog = rfd::AsyncFileDialog::new();
        type Chosen = std::pin::Pin<Box<dyn Future<Output = Vec<rfd::FileHandle>> + Send>>;
        fn boxed<T: IntoIterator<Item = rfd::FileHandle>>(chosen: impl Future<Output = T> + Send + 'static) -> Chosen {
            Box::pin(async { chosen.await.into_iter().collect() })
        }
        let chosen = match (&purpose, purpose.new_name()) {
            (_, Some(name)) => {
                let dialog = purpose.folder(session).into_iter().fold(dialog, rfd::AsyncFileDialog::set_directory);
                boxed(dialog.set_file_name(name).save_file())
            }
            (Purpose::OpenFolder, _) => boxed(dialog.pick_folder()),
            (Purpose::Texture(_), _) => boxed(dialog.add_filter(t!("Images"), codec::EXTENSIONS).pick_file()),
            _ => {
                let files = dialog.pick_files();
                boxed(async { files.await.unwrap_or_default() })
            }
        };
        let start = Instant::now();
        let wait =
            move |_: &_| (pollster::block_on(chosen).iter().map(|file| file.path().into()).collect(), start.elapsed());
        self.asking = Some((purpose, Asking::System(Task::spawn(&session.wake, "", wait))));
    }

    pub fn ask_typed(&mut self, purpose: Purpose, session: &Session) {
        let suggested =
            purpose.new_name().map(|name| disk::absolute(&purpose.folder(session).unwrap_or_default().join(name)));
        self.asking = Some((
            purpose,
            Asking::Typed { text: suggested.map(|path| path.display().to_string()).unwrap_or_default(), is_new: true },
        ));
    }

    /// The action, once a path has been given.
    pub fn show(&mut self, ui: &Ui, session: &Session) -> Option<Action> {
        let (purpose, mut asking) = self.asking.take()?;
        let chosen = match &mut asking {
            Asking::System(task) => match task.poll().map(Option::unwrap_or_default) {
                Some((paths, waited)) if paths.is_empty() && waited < TOO_QUICK => {
                    self.ask_typed(purpose, session);
                    ui.request_repaint();
                    return None;
                }
                finished => finished.map(|(paths, _)| paths),
            },
            Asking::Typed { text, is_new } => path_field(ui, &purpose, text, std::mem::take(is_new)),
        };
        match chosen {
            Some(paths) => (!paths.is_empty()).then(|| purpose.action(paths)),
            None => {
                self.asking = Some((purpose, asking));
                None
            }
        }
    }
}

/// Nothing while it is open, and no paths if it was cancelled.
fn path_field(ui: &Ui, purpose: &Purpose, text: &mut String, is_new: bool) -> Option<Vec<PathBuf>> {
    let saves = purpose.new_name().is_some();
    let modal = egui::Modal::new(egui::Id::unique("path field")).show(ui, |ui| {
        ui.set_width(520.0);
        widgets::heading(ui, &if saves { t!("Save to this path") } else { t!("Open a file or folder by its path") });
        let field = ui.add(egui::TextEdit::singleline(text).desired_width(f32::INFINITY)).accessible_name(t!("Path"));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let paths: Vec<PathBuf> = paths_in(text).into_iter().map(|path| purpose.completed(path)).collect();
        let exists = paths.first().is_some_and(|path| path.exists());
        let (replaces, is_ready) = (saves && exists, !paths.is_empty() && (saves || exists));
        if replaces {
            widgets::status(ui, Icon::Warning, &t!("A file with this name is there already"));
        } else if !is_ready && !paths.is_empty() {
            widgets::status(ui, Icon::Note, &t!("There is nothing at this path"));
        }
        if is_new && let Some(mut state) = egui::TextEdit::load_state(ui, field.id) {
            let end = egui::text::CCursor::new(text.chars().count());
            state.cursor.set_char_range(Some(egui::text::CCursorRange::one(end)));
            state.store(ui, field.id);
        }
        if is_new || is_entered {
            field.request_focus();
        }
        let buttons = ui.horizontal(|ui| {
            let verb = if replaces {
                t!("Replace")
            } else if saves {
                t!("Save")
            } else {
                t!("Open")
            };
            // Replacing takes a click, so that a hasty Enter loses nothing.
            let is_confirmed =
                ui.add_enabled(is_ready, egui::Button::new(verb)).on_hover_text(t!("Use this path")).clicked()
                    || is_entered && is_ready && !replaces;
            let is_cancelled = widgets::button(ui, &t!("Cancel"), &t!("Close this and change nothing"));
            is_confirmed.then_some(paths).or(is_cancelled.then(Vec::new))
        });
        buttons.inner
    });
    let is_dismissed = modal.should_close();
    modal.inner.or(is_dismissed.then(Vec::new))
}
