//! Notices when open files change on disk.
//!
//! It watches their folders, since editors that save by rename replace the file that a watch would be on.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use foldhash::HashSet;
use notify::Watcher as _;

use super::Entry;
use super::job::{Superseded, Wake, Worker};

/// Long enough for an editor to finish a save, and short enough not to be felt.
const QUIET: Duration = Duration::from_millis(20);

type Wanted = (Arc<Vec<Entry>>, Vec<PathBuf>);

pub struct Watcher {
    folders: Worker<Wanted, ()>,
    changed: Receiver<PathBuf>,
}

impl Watcher {
    pub fn new(wake: &Wake) -> Self {
        let files = Arc::new(Mutex::new(HashSet::<PathBuf>::default()));
        let (touched, events) = mpsc::channel();
        let (settled, changed) = mpsc::channel();
        let (known, wake_later) = (files.clone(), wake.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let known = known.lock().expect("no holder panics");
            let paths = event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths);
            paths.filter(|path| known.contains(path)).for_each(|path| _ = touched.send(path));
        };
        std::thread::spawn(move || {
            while let Ok(first) = events.recv() {
                let burst = std::iter::from_fn(|| events.recv_timeout(QUIET).ok()).take(100_000);
                HashSet::from_iter(burst.chain([first])).into_iter().for_each(|path| _ = settled.send(path));
                wake_later();
            }
        });
        // Where the system has no watches to spare, everything but reloading still works.
        let mut system = notify::recommended_watcher(on_event).ok();
        let mut watched = HashSet::<PathBuf>::default();
        let silent: Wake = Arc::new(|| {});
        let folders = Worker::new(&silent, Superseded::Finish, move |(entries, others): &Wanted, _| {
            let paths = entries.iter().flat_map(Entry::files).chain(others.iter().map(PathBuf::as_path));
            let wanted: HashSet<PathBuf> = paths.filter_map(|path| std::path::absolute(path).ok()).collect();
            let folders: HashSet<PathBuf> = wanted
                .iter()
                .filter_map(|file| file.parent())
                .collect::<HashSet<&Path>>()
                .into_iter()
                .map(Path::to_path_buf)
                .collect();
            *files.lock().expect("no holder panics") = wanted;
            let Some(system) = &mut system else { return };
            watched.retain(|folder| folders.contains(folder) || system.unwatch(folder).is_err());
            for folder in folders {
                if !watched.contains(&folder) && system.watch(&folder, notify::RecursiveMode::NonRecursive).is_ok() {
                    watched.insert(folder);
                }
            }
        });
        Self { folders, changed }
    }

    /// Sets what to watch, and returns the absolute paths that have changed since the last call.
    pub fn poll(&mut self, entries: &Arc<Vec<Entry>>, others: Vec<PathBuf>) -> HashSet<PathBuf> {
        self.folders.ask((entries.clone(), others));
        self.changed.try_iter().collect()
    }
}
