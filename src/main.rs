fn main() -> std::process::ExitCode {
    uvscope::cli::main()
}
