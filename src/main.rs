//! The `jeton` command.

fn main() -> std::process::ExitCode {
    jeton::main([])
}
