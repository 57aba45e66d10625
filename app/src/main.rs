//! The `tonus` program.

fn main() -> std::process::ExitCode {
    tonus::cli::run()
}
