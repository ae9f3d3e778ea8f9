use std::path::Path;

use super::*;

#[test]
fn the_real_sample_loads() {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/real-packs/sample");
    if !dir.is_dir() {
        return println!("skipped: {} is absent", dir.display());
    }
    let (files, _) = PackFiles::read(&dir).unwrap();
    let (pack, found) = Pack::parse(files, &[]);
    assert_eq!(pack.map(|pack| pack.battle.monsters.len()), Some(41), "{found:#?}");
}
