//! Godot 3, under both of its renderers.

use super::stage::{Engine, Job, Stage};

const DRIVERS: [&str; 2] = ["GLES3", "GLES2"];
const EXAMPLES: [&str; 2] = ["ripple-godot3.shader", "rounded-godot3.shader"];

#[test]
#[ignore = "needs the engines"]
fn godot_draws_our_alone_and_raw_pictures() {
    let stage = Stage::new(Engine::Godot3);
    let options = |job: &Job| if job.shader.as_deref() == Some(EXAMPLES[0]) { &["--set", "speed=0"][..] } else { &[] };
    for driver in DRIVERS {
        let shaders = EXAMPLES.iter().chain(&["shadow.shader", "zoom.shader"]);
        stage.assert_draws_like_us(&Vec::from_iter(shaders.map(|shader| Job::new(driver, shader))), options);
    }
}

#[test]
#[ignore = "needs the engines"]
fn godot_draws_patched_shaders_as_the_lone_sprite() {
    let stage = Stage::new(Engine::Godot3);
    for driver in DRIVERS {
        let shadow = Job::new(driver, "shadow.shader");
        let mut jobs = shadow.variants();
        // GLES2 has no gradients.
        jobs.retain(|job| !job.mipmaps || driver == "GLES3");
        jobs.extend(EXAMPLES.iter().chain(&["zoom.shader"]).map(|shader| Job::new(driver, shader)));
        jobs.extend(["animated", "rect"].map(|node| Job { node, ..shadow.clone() }));
        jobs.extend(["region", "grid"].map(|node| Job { node, trimmed: true, ..shadow.clone() }));
        stage.assert_patches_hold(&jobs);
    }
}
