//! The window: the cost of a frame and of an edit at scale, a shader's way to the screen, and the start.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use egui_kittest::Harness;
use uvscope::atlas::AtlasKind;
use uvscope::project::{Action, Edit};
use uvscope::ui::{App, Start};

use crate::support::{best_ms, header, row, sprite_folder};

type Window = Harness<'static, App>;

pub fn run() {
    header();
    let (few, many) = (sprite_folder(100), sprite_folder(10_000));
    let (mut small, mut large) = (open(&[few.path()]), open(&[]));
    let loading = timed(&mut large, Action::Open(vec![many.path().into()]));
    [&mut small, &mut large].into_iter().for_each(|window| until(window, |app| !app.is_busy()));
    let [frame_small, frame_large] = [&mut small, &mut large].map(|window| best_ms(200, || window.step()));
    row("A frame with 10,000 sprites", frame_large, "with 100", frame_small);

    for kind in [AtlasKind::Dynamic, AtlasKind::Static] {
        let mut atlas = large.state().session.document.atlas.clone();
        atlas.kind = kind;
        timed(&mut large, Action::Edit(Edit::SetAtlas(atlas)));
        let mut edit = |action: &dyn Fn(usize) -> Action| {
            (1..6).map(|turn| timed(&mut large, action(turn))).fold(f64::INFINITY, f64::min)
        };
        let edits = [
            ("Toggle", edit(&|turn| Action::Edit(Edit::SetPackable(vec![turn + 9 * kind as usize], false)))),
            ("Remove", edit(&|turn| Action::Edit(Edit::Remove(vec![turn])))),
            ("Add", edit(&|turn| Action::Open(vec![few.path().join(format!("0/{}.png", turn + 9 * kind as usize))]))),
        ];
        edits.into_iter().for_each(|(name, ms)| {
            row(
                &format!("{name} one among 10,000, {kind:?} atlas").replace("Dy", "dy").replace("St", "st"),
                ms,
                "loading them all",
                loading,
            )
        });
    }
    drop((small, large));
    reloading(few.path());
    starting();
}

fn open(paths: &[&Path]) -> Window {
    let start = Start { paths: paths.iter().map(Into::into).collect(), ..Start::default() };
    let builder =
        Harness::builder().with_size([1920.0, 1080.0]).allow_missing_glyphs().with_accessibility_check(false).wgpu();
    let mut window = builder.build_eframe(|context| App::new(context, start));
    window.state_mut().preferences.view.clock.is_playing = false;
    until(&mut window, |app| !app.is_busy());
    window
}

fn until(window: &mut Window, is_done: impl Fn(&App) -> bool) {
    while !(0..2).all(|_| {
        window.step();
        is_done(window.state())
    }) {
        std::thread::sleep(Duration::from_micros(200));
    }
}

/// From an action to its first layout, without the frames that are drawn meanwhile.
fn timed(window: &mut Window, action: Action) -> f64 {
    let app = window.state_mut();
    let start = Instant::now();
    app.act(action);
    while !app.advance() {
        std::thread::sleep(Duration::from_micros(100));
    }
    start.elapsed().as_secs_f64() * 1e3
}

fn reloading(sprites: &Path) {
    let shader = sprites.join("live.frag");
    let save = |number: usize| {
        std::fs::write(
            &shader,
            include_str!("../../shaders/effects/ripple.frag").replace("0.1)", &format!("0.1{number})")),
        )
        .unwrap()
    };
    save(0);
    let mut window = open(&[sprites]);
    let once = |number| {
        until(&mut window, |app| !app.is_busy());
        let saved = format!("0.1{number})");
        best_ms(1, || {
            save(number);
            until(&mut window, |app| {
                app.shown_shader().is_some_and(|shader| {
                    shader.sources.files[0].text(0, shader.sources.files[0].bytes.len()).contains(&saved)
                })
            });
        })
    };
    println!("| Save a shader until its pictures show | {:.0} | | | |", (1..5).map(once).fold(f64::INFINITY, f64::min));
}

/// Each window runs in a process of its own, on the display that `DISPLAY` names.
fn starting() {
    if std::env::var_os("DISPLAY").is_none() {
        return println!("\nThere is no display, so the start was not timed; use `xvfb-run`.");
    }
    let start = |kind| {
        best_ms(5, || {
            let mut child =
                Command::new(std::env::current_exe().unwrap()).env(CHILD, kind).stdout(Stdio::piped()).spawn().unwrap();
            child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
            Ending(child)
        })
    };
    let empty = start("empty");
    row("Start until the window shows its sprites", start("sprites"), "an empty eframe window", empty);
    row("Start until all three pictures are drawn", start("pictures"), "an empty eframe window", empty);
}

/// Ends the process once it has been timed.
struct Ending(Child);

impl Drop for Ending {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub const CHILD: &str = "UVSCOPE_BENCH_WINDOW";

/// Opens a window, and prints a line on the frame after the one that had what is waited for.
pub fn child(kind: String) {
    struct Timed(Option<App>, String, bool);
    impl eframe::App for Timed {
        fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
            if self.2 {
                println!("shown");
            }
            self.0.iter_mut().for_each(|app| app.ui(ui, frame));
            self.2 = self.1 != "pictures" || self.0.as_ref().is_some_and(|app| app.shown_shader().is_some());
            if self.2 {
                ui.request_repaint();
            }
        }
    }
    let options = eframe::NativeOptions { persist_window: false, ..uvscope::ui::native_options() };
    let create = |context: &eframe::CreationContext| {
        Ok(Box::new(Timed((kind != "empty").then(|| App::new(context, Start::default())), kind, false)) as _)
    };
    eframe::run_native("uvscope-bench", options, Box::new(create)).unwrap();
}
