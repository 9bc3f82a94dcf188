//! The build script of the tools that scripts call in loops.
//!
//! Relocating a position-independent program takes about as long as all of `/bin/true`, so on
//! Linux with glibc these are linked at a fixed address.

fn main() {
    let setting = |name: &str| std::env::var(name).unwrap_or_default();
    let is_glibc =
        setting("CARGO_CFG_TARGET_OS") == "linux" && setting("CARGO_CFG_TARGET_ENV") == "gnu";
    if is_glibc && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=../link.rs");
}
