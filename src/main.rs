use std::process::ExitCode;

/// Each BDD operation allocates a few small tables, which this allocator does much faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    abide::cli::run()
}
