use std::process::ExitCode;

fn main() -> ExitCode {
    abide::cli::run()
}
