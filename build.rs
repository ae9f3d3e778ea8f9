//! Cargo does not know that these folders are embedded in the binary.

fn main() {
    println!("cargo::rerun-if-changed=lua");
    println!("cargo::rerun-if-changed=packs");
}
