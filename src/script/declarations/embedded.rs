//! The folder `lua/`, which is embedded in the binary.

use include_dir::{Dir, include_dir};

static LUA: Dir = include_dir!("$CARGO_MANIFEST_DIR/lua");

/// The path and text of each embedded file under a folder of `lua/`, in order of path.
pub(crate) fn lua_files(folder: &str) -> Vec<(String, &'static str)> {
    let mut files = Vec::new();
    if let Some(folder) = LUA.get_dir(folder) {
        add_files(folder, &mut files);
    }
    files.sort();
    files
}

fn add_files(folder: &'static Dir, files: &mut Vec<(String, &'static str)>) {
    for file in folder.files() {
        if let Some(text) = file.contents_utf8() {
            let path = file.path().to_string_lossy().replace('\\', "/");
            files.push((path, text));
        }
    }
    for subfolder in folder.dirs() {
        add_files(subfolder, files);
    }
}
