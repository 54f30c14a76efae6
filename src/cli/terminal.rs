//! Results to stdout; errors, warnings and progress to stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;

/// Writes a result as it is. A reader that has gone away, such as `head`, is no error.
pub fn output(result: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(result.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// A line on stderr. If that fails there is nowhere left to say so.
pub fn remark(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

pub fn error(message: impl Display) {
    remark(format_args!("error: {message}"));
}

pub fn warning(message: impl Display) {
    remark(format_args!("warning: {message}"));
}

/// Runs a job, with a progress bar if stderr is a terminal and the job takes a while.
pub fn with_progress<T>(label: &'static str, job: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return job(progress);
    }
    std::thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}{msg}").expect("a valid template");
            let bar = ProgressBar::no_length().with_style(style).with_prefix(label);
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = progress.counts();
                if progress.pictures() > 0 {
                    bar.set_message(format!(", {} pictures", progress.pictures()));
                }
                bar.update(|state| {
                    state.set_len(total);
                    state.set_pos(done);
                });
            }
            bar.finish_and_clear();
        });
        job(progress)
    })
}
