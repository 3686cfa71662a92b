fn main() -> std::process::ExitCode {
    sidelight::main(sidelight::Extensions::default())
}
