//! What the first release played must play the same for good. Its fixtures are never written again.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;

use crate::support::{Pack, checkout, run};

fn fixture(path: &str) -> PathBuf {
    checkout().join("tests/fixtures").join(path)
}

fn unzipped(path: &Path) -> String {
    let mut text = String::new();
    GzDecoder::new(std::fs::File::open(path).unwrap()).read_to_string(&mut text).unwrap();
    text
}

#[test]
fn every_released_replay_verifies() {
    let (folder, mut verified) = (Pack::named("scratch"), 0);
    for file in std::fs::read_dir(fixture("replays")).unwrap().map(|entry| entry.unwrap().path()) {
        folder.write("replay", unzipped(&file));
        let ran = run(&["replay", folder.path().join("replay").to_str().unwrap()]);
        assert!(ran.status == 0 && ran.stderr.contains("verified"), "{}: {}", file.display(), ran.stderr);
        verified += 1;
    }
    assert!(verified >= 30);
}
