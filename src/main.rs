//! The `jeton` command.

/// Checks and listings make many small values, and take about a quarter less time with this allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    jeton::main([])
}
