fn main() -> std::process::ExitCode {
    // Outside a desktop session, Mesa's device chooser prints a false error while it looks for Wayland.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    uvscope::cli::main()
}
