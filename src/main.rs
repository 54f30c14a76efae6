fn main() {
    // SAFETY: no other thread exists yet.
    unsafe { uvscope::process::prepare() };
    let status = uvscope::cli::main();
    // SAFETY: all output is flushed. A plain exit runs the graphics driver's destructors, and crashes if a worker
    // is still inside it.
    unsafe { libc::_exit(status) }
}
