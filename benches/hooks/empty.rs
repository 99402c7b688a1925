//! The yardstick: a Rust program that only reads its stdin.

fn main() -> std::io::Result<()> {
    std::io::Read::read_to_end(&mut std::io::stdin(), &mut Vec::new()).map(drop)
}
