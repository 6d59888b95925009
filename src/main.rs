fn main() -> std::process::ExitCode {
    ninegrid::cli::main()
}
