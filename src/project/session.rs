//! One open project: its document, the one place where actions are applied, and the files behind it.

mod editing;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use rust_i18n::t;

use super::draft::Draft;
use super::history::{History, Step};
use super::job::{Task, Wake};
use super::opening::{self, Opened};
use super::watch::Watcher;
use super::{Action, Document, Edit, Origin, ShaderSource, file, origin, sample};
use crate::atlas::export;
use crate::atlas::grid::Grid;
use crate::disk::{self, FileError};
use crate::progress::Progress;
use crate::shader::param::Image;
use crate::sprite::{Sprite, codec};

/// A line in the problems list.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub error: FileError,
    /// The file was read all the same.
    pub is_warning: bool,
}

/// Something that happened, for the window to show.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Opened(Arrival),
    ProjectUsed(PathBuf),
    Said(String),
}

/// What one drop brought.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrival {
    pub first_sprite: Option<String>,
    pub sprite_count: usize,
    pub has_shader: bool,
    pub has_fence: bool,
    pub has_mesh: bool,
}

/// What a finished task does to the session.
type Outcome = Box<dyn FnOnce(&mut Session) + Send>;

pub struct Session {
    pub document: Document,
    pub history: History,
    /// The project file, once there is one.
    pub path: Option<PathBuf>,
    pub problems: Vec<Problem>,
    pub events: Vec<Event>,
    /// Edits that are not saved yet. They stand in for their files.
    pub drafts: HashMap<ShaderSource, Draft>,
    /// Goes up whenever a watched file that is not a sprite changes on disk.
    pub disk_revision: u64,
    pub wake: Wake,
    /// Their outcomes are applied in order, so that drops land in the order that they were made.
    tasks: VecDeque<Task<Outcome>>,
    watcher: Watcher,
    /// Undo can bring back pixels from before these changed.
    changed_files: HashSet<PathBuf>,
}

impl Session {
    pub fn new(wake: Wake) -> Self {
        let (history, path, problems, events, drafts, tasks, changed_files) = Default::default();
        let (document, watcher) = (sample::document(), Watcher::new(&wake));
        Self {
            document,
            history,
            path,
            problems,
            events,
            drafts,
            disk_revision: 0,
            wake,
            tasks,
            watcher,
            changed_files,
        }
    }

    pub fn apply(&mut self, action: Action) {
        let source = self.document.shader().source.clone();
        match action {
            Action::Open(paths) => self.start(t!("Loading"), move |progress| {
                let opened = opening::read(&paths, progress);
                move |session: &mut Self| session.add(opened)
            }),
            Action::OpenProject(path) => self.open_project(path.clone(), Some(path)),
            Action::NewProject => self.replace(Document::default(), None),
            Action::OpenSample => self.replace(sample::document(), None),
            Action::Paste(image) => self.start(t!("Loading"), move |_| {
                let sprite = Sprite::new("pasted.png", image);
                let opened = Opened { sprites: vec![(Origin::of(&sprite, None), sprite)], ..Opened::default() };
                move |session: &mut Self| session.add(opened)
            }),
            Action::Cut(index, grid) => self.cut(index, grid),
            Action::SetTexture(name, path) => self.set_texture(source, name, path),
            Action::Edit(edit) => self.change(Some(std::mem::discriminant(&edit)), |document| edit.apply(document)),
            Action::Undo => self.go(true),
            Action::Redo => self.go(false),
            Action::SetDraft(text) => self.set_draft(source, text),
            Action::DiscardDraft => _ = self.drafts.remove(&source),
            Action::SaveDraft(copy) => self.save_draft(source, copy),
            Action::ApplyPatch(patch) => {
                if self.patch(&source, &patch) {
                    self.history.record(Step::Patch(source, patch.reversed()), None);
                }
            }
            Action::SaveProject(path) => {
                if self.checked(file::save(&self.document, &path)).is_some() {
                    self.history.mark_saved();
                    self.events.extend([saved(&path), Event::ProjectUsed(path.clone())]);
                    self.path = Some(path);
                }
            }
            Action::Export(path, format, options) => {
                let sprites = self.document.packable_sprites();
                self.start(t!("Exporting"), move |progress| {
                    let exported = export::export(&sprites, &options, format, &path, progress);
                    move |session: &mut Self| {
                        let Some(exported) = session.checked(exported) else { return };
                        session.report(exported.warnings, true);
                        session.events.push(saved(&path));
                    }
                });
            }
            Action::WriteFile(path, bytes) => self.write(path, move |path| disk::write(path, &bytes)),
            Action::WritePicture(path, texels) => {
                self.write(path, move |path| codec::write_png(path, &texels.straight()))
            }
            Action::CancelTasks => self.tasks.clear(),
            Action::ClearProblems => self.problems.clear(),
        }
    }

    /// Applies finished tasks, and reloads what has changed on disk. `shown_files` are watched besides the document's.
    pub fn poll(&mut self, mut shown_files: Vec<PathBuf>) {
        while let Some(outcome) = self.tasks.front().and_then(Task::poll) {
            let label = self.tasks.pop_front().map(|task| task.label.clone()).unwrap_or_default();
            match outcome {
                Some(outcome) => outcome(self),
                None => self
                    .report([FileError::new(label, t!("it stopped on a bug in uvscope; nothing was changed"))], false),
            }
        }
        shown_files.extend(self.document.shader().tuning.textures.values().filter_map(|image| image.0.file.clone()));
        let changed = self.watcher.poll(&self.document.entries, shown_files.clone());
        if shown_files.iter().any(|file| is_among(file, &changed)) {
            self.disk_revision += 1;
        }
        if !changed.is_empty() {
            self.reload(&changed);
            self.changed_files.extend(changed);
        }
    }

    /// The task that is being waited for.
    pub fn task(&self) -> Option<(&str, &Progress)> {
        self.tasks.front().map(|task| (&*task.label, &*task.progress))
    }

    /// Whether closing now would lose anything but changes to the samples.
    pub fn has_unsaved_work(&self) -> bool {
        let document = &self.document;
        let has_own_shader = document.shaders.iter().any(|entry| matches!(entry.source, ShaderSource::File(_)));
        let is_own =
            self.path.is_some() || !document.has_only_samples() || has_own_shader || document.mesh.file.is_some();
        !self.drafts.is_empty()
            || self.history.is_modified()
                && (is_own || document.fence.path.points != Document::default().fence.path.points)
    }

    /// Opens a project file. `belongs_to` is where it will be saved, which differs for the last state at start.
    pub fn open_project(&mut self, path: PathBuf, belongs_to: Option<PathBuf>) {
        self.start(t!("Opening"), move |progress| {
            let opened = file::open(&path, progress);
            move |session: &mut Self| {
                let Some((document, problems)) = session.checked(opened) else { return };
                session.events.extend(belongs_to.clone().map(Event::ProjectUsed));
                session.replace(document, belongs_to);
                session.report(problems, false);
            }
        });
    }

    /// What has been asked for so far is where the user starts, and not a change of theirs.
    pub fn start_from_here(&mut self) {
        self.start("", |_| |session: &mut Self| session.history = History::default());
    }

    pub fn report(&mut self, errors: impl IntoIterator<Item = FileError>, is_warning: bool) {
        let new: Vec<Problem> = errors.into_iter().map(|error| Problem { error, is_warning }).collect();
        let repeated: HashSet<(&Path, &str)> =
            new.iter().map(|problem| (&*problem.error.path, &*problem.error.cause)).collect();
        self.problems.retain(|old| !repeated.contains(&(&*old.error.path, &*old.error.cause)));
        self.problems.extend(new);
    }

    fn checked<T>(&mut self, result: Result<T, FileError>) -> Option<T> {
        result.map_err(|error| self.report([error], false)).ok()
    }

    fn start<Then: FnOnce(&mut Self) + Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> Then + Send + 'static,
    ) {
        self.tasks.push_back(Task::spawn(&self.wake, label, |progress| Box::new(work(progress)) as Outcome));
    }

    fn write(&mut self, path: PathBuf, write: impl FnOnce(&Path) -> Result<(), FileError> + Send + 'static) {
        self.start(t!("Saving"), move |_| {
            let written = write(&path);
            move |session: &mut Self| {
                let written = session.checked(written);
                session.events.extend(written.map(|()| saved(&path)));
            }
        });
    }

    fn replace(&mut self, document: Document, path: Option<PathBuf>) {
        (self.document, self.path, self.history) = (document, path, History::default());
        self.drafts.clear();
        self.problems.clear();
    }

    fn change(&mut self, gesture: Option<std::mem::Discriminant<Edit>>, change: impl FnOnce(&mut Document)) {
        let before = self.document.clone();
        change(&mut self.document);
        if self.document != before {
            self.history.record(Step::Document(before.into()), gesture);
        }
    }

    fn add(&mut self, mut opened: Opened) {
        self.report(std::mem::take(&mut opened.warnings), true);
        let first = opened.sprites.first().map(|(origin, _)| origin.clone());
        let arrival = Arrival {
            first_sprite: None,
            sprite_count: opened.sprites.len(),
            has_shader: !opened.shaders.is_empty() || !opened.materials.is_empty(),
            has_fence: opened.fence.is_some(),
            has_mesh: opened.mesh.is_some(),
        };
        let mut problems = Vec::new();
        self.change(None, |document| problems = opened.add_to(document));
        let first = self.document.entries.iter().rfind(|entry| Some(&*entry.origin) == first.as_ref());
        self.events
            .push(Event::Opened(Arrival { first_sprite: first.map(|entry| entry.sprite.name.clone()), ..arrival }));
        self.report(problems, false);
    }

    fn cut(&mut self, index: usize, grid: Grid) {
        let Some(sheet) = self.document.entries.get(index).map(|entry| entry.sprite.clone()) else { return };
        self.start(t!("Cutting"), move |_| {
            let cells = grid.cut(&sheet);
            move |session: &mut Self| {
                session.report(cells.problems, false);
                let at = session.document.index_of(&sheet.name).filter(|_| !cells.sprites.is_empty());
                session.change(None, |document| {
                    Edit::Remove(Vec::from_iter(at)).apply(document);
                    document.add(cells.sprites.into_iter().map(|cell| (Origin::of(&cell, Some(grid)), cell)));
                });
            }
        });
    }

    fn set_texture(&mut self, source: ShaderSource, name: String, path: PathBuf) {
        self.start(t!("Loading"), move |_| {
            let image = Image::read(&path);
            move |session: &mut Self| {
                let Some(image) = session.checked(image) else { return };
                session.change(None, |document| {
                    if let Some(shader) = document.shaders.iter_mut().find(|entry| entry.source == source) {
                        shader.tuning.textures.insert(name, image);
                    }
                });
            }
        });
    }

    fn go(&mut self, back: bool) {
        let mut history = std::mem::take(&mut self.history);
        history.go(back, |step| match step {
            Step::Document(document) => Some(Step::Document(std::mem::replace(&mut self.document, *document).into())),
            Step::Patch(source, patch) => self.patch(&source, &patch).then(|| {
                let name = source.title();
                let said = if back {
                    t!("The fix is taken out of %{name} again", name = name)
                } else {
                    t!("The fix is back in %{name}", name = name)
                };
                self.events.push(Event::Said(said.into()));
                Step::Patch(source, patch.reversed())
            }),
        });
        self.history = history;
        self.reload(&self.changed_files.clone());
    }

    /// New pixels are no edit: they take no undo step, and leave nothing to save.
    fn reload(&mut self, changed: &HashSet<PathBuf>) {
        let stale = self
            .document
            .entries
            .iter()
            .filter(|entry| !changed.is_empty() && entry.files().any(|file| changed.contains(file)));
        let origins: Vec<_> = stale.map(|entry| entry.origin.clone()).collect();
        let textures = self.document.shader().tuning.textures.values().filter_map(|image| image.0.file.clone());
        let textures: Vec<PathBuf> = textures.filter(|file| is_among(file, changed)).collect();
        if origins.is_empty() && textures.is_empty() {
            return;
        }
        self.start(t!("Reloading"), move |progress| {
            let read = origin::reread(&origins.iter().map(|origin| &**origin).collect::<Vec<_>>(), progress);
            let images: Vec<Image> = textures.iter().filter_map(|file| Image::read(file).ok()).collect();
            move |session: &mut Self| {
                let files: HashSet<&Path> = origins.iter().filter_map(|origin| origin.file()).collect();
                session.problems.retain(|problem| !files.contains(&*problem.error.path));
                session.report(read.problems, false);
                let mut fresh: HashMap<_, _> = origins.iter().map(std::sync::Arc::as_ptr).zip(read.sprites).collect();
                for entry in std::sync::Arc::make_mut(&mut session.document.entries) {
                    fresh
                        .remove(&std::sync::Arc::as_ptr(&entry.origin))
                        .into_iter()
                        .for_each(|sprite| entry.refresh(sprite));
                }
                for old in session.document.shaders.iter_mut().flat_map(|entry| entry.tuning.textures.values_mut()) {
                    *old = images.iter().find(|image| image.0.file == old.0.file).unwrap_or(old).clone();
                }
            }
        });
    }
}

fn is_among(file: &Path, changed: &HashSet<PathBuf>) -> bool {
    !changed.is_empty() && changed.contains(&disk::absolute(file))
}

fn saved(path: &Path) -> Event {
    Event::Said(t!("Saved %{path}", path = path.display()).into())
}
