unsafe extern "C" {
    safe fn _exit(status: i32) -> !;
}

fn main() {
    // Outside a desktop session, Mesa's device chooser prints a false error while it looks for Wayland.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    // A plain exit runs the graphics driver's destructors, and crashes if a worker is still inside it.
    _exit(uvscope::cli::main())
}
