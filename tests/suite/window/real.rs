//! The binary itself, with and without a display.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::*;
use crate::support::{command, finish, uvscope};

/// Ends the process when the test does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn display() -> (Running, String) {
    let server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-screen", "0", "1280x720x24"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut server = Running(server.expect("Xvfb is installed; `scripts/test` does that"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

#[test]
fn with_no_display_the_message_says_what_to_do() {
    let ran = uvscope(Path::new("."), &[]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("no display") && ran.stderr.contains("uvscope check"), "{}", ran.stderr);
}

#[test]
fn with_no_adapter_the_message_says_what_to_do() {
    let (_server, display) = display();
    let folder = tempfile::tempdir().unwrap();
    let variables =
        [("DISPLAY", &*display), ("WGPU_BACKEND", "vulkan"), ("VK_ICD_FILENAMES", "none"), ("VK_DRIVER_FILES", "none")];
    let ran = finish(command(folder.path(), &[]).envs(variables).env("XDG_DATA_HOME", folder.path()));
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("mesa-vulkan-drivers"), "{}", ran.stderr);
}

#[test]
fn the_window_opens_quits_and_comes_back_with_the_last_state() {
    let (_server, display) = display();
    let folder = sprite_folder(&["mine.png"]);
    let last_state = folder.path().join("uvscope/last.uvscope");
    for arguments in [&["mine.png"][..], &[]] {
        let mut app = Running(
            command(folder.path(), arguments)
                .env("DISPLAY", &display)
                .env("XDG_DATA_HOME", folder.path())
                .env("LANG", "C")
                .spawn()
                .unwrap(),
        );
        let xdotool = |args: &[&str]| Command::new("xdotool").args(args).env("DISPLAY", &display).output().unwrap();
        let start = Instant::now();
        let status = loop {
            std::thread::sleep(Duration::from_millis(1500));
            if let Some(status) = app.0.try_wait().unwrap() {
                break status;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "the window did not quit");
            xdotool(&["search", "--name", "Untitled project", "windowfocus", "key", "--window", "0", "ctrl+q"]);
        };
        assert!(status.success());
        assert!(std::fs::read_to_string(&last_state).unwrap().contains("\"../mine.png\""));
    }
}
