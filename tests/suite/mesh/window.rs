//! The Fence and Mesh workspaces, driven as a user would.

use egui::{Key, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use uvscope::project::Action;

use super::SQUARE;
use crate::window::{Window, click, open, settle, shows, step_until};

fn window(workspace: &str) -> Window {
    let mut window = open(&[]);
    click(&mut window, workspace);
    window
}

fn wait(window: &mut Window, is_there: impl Fn(&Window) -> bool) {
    step_until(window, "a change", is_there);
    settle(window);
}

fn wait_for(window: &mut Window, text: &str) {
    wait(window, |window| shows(window, text));
}

fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    window.hover_at(from);
    window.run_steps(2);
    window.drag_at(from);
    for at in [from.lerp(to, 0.5), to] {
        window.hover_at(at);
        window.run_steps(2);
    }
    window.drop_at(to);
    wait(window, |_| true);
}

#[test]
fn a_path_is_loaded_edited_and_undone() {
    let (mut window, folder) = (window("Fence"), tempfile::tempdir().unwrap());
    click(&mut window, "Closed");
    std::fs::write(folder.path().join("path.csv"), "x,y\n0,0\n10,0\n").unwrap();
    window.state_mut().act(Action::Open(vec![folder.path().join("path.csv")]));
    wait_for(&mut window, "Length 10.00 · repeat 5.00");
    let points = |window: &Window| window.state().session.document.fence.path.points.clone();
    let middle = window.get_by_label("Path view").rect().center();
    drag(&mut window, middle, middle - vec2(0.0, 40.0));
    let bent = points(&window);
    assert!(bent.len() == 3 && (bent[1].x - 5.0).abs() < 0.1 && bent[1].y > 0.5, "{bent:?}");
    window.key_press(Key::Delete);
    wait_for(&mut window, "Length 10.00");
    window.state_mut().act(Action::Undo);
    assert_eq!(points(&window), bent);
    click(&mut window, "Mipmaps");
    wait_for(&mut window, "takes no mipmapped textures");
}

#[test]
fn a_model_is_audited_picked_compared_and_reloaded() {
    let (mut window, folder) = (window("Mesh"), tempfile::tempdir().unwrap());
    wait_for(&mut window, "Sample cottage");
    let file = folder.path().join("square.obj");
    std::fs::write(&file, SQUARE).unwrap();
    window.state_mut().act(Action::Open(vec![file.clone()]));
    wait_for(&mut window, "Triangles: 2");
    window.get_by_label("Out of range: 0");

    window.get_by_label("The origin is at the bottom left");
    click(&mut window, "Flip V");
    window.get_by_label("The origin is at the top left");
    window.get_by_label_contains("is read upside down");

    click(&mut window, "UV layout view");
    window.get_by_label("0.5000, 0.5000");
    click(&mut window, "Model view");
    window.get_by_label("Wrapped");
    window.get_by_label("line 9");
    click(&mut window, "Compare with software");
    wait_for(&mut window, "of covered pixels agree");

    std::fs::write(&file, SQUARE.replace("vt 1 1", "vt 2 2")).unwrap();
    wait_for(&mut window, "Out of range: 2");
    std::fs::write(&file, format!("{SQUARE}f 1 2 99\n")).unwrap();
    wait_for(&mut window, "line 10");
    window.get_by_label("Triangles: 2");
}
