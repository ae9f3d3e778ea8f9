//! The shell command that a report gives for playing one of its fights again.

use std::fmt;

use crate::engine::Flags;

/// The words of `bosswright VERB PACK FIGHT --FLAG VALUE ...`. It displays quoted for a shell.
#[derive(Clone)]
pub(crate) struct CommandLine {
    words: Vec<String>,
}

impl CommandLine {
    pub(crate) fn new(verb: &str, pack: &str, fight: &str) -> CommandLine {
        CommandLine { words: ["bosswright", verb, pack, fight].map(str::to_owned).into() }
    }

    pub(crate) fn add_flags(&mut self, flags: &Flags) {
        for (flag, value) in flags {
            self.add_flag(flag, value);
        }
    }

    /// An empty `value` is for a flag that takes none.
    pub(crate) fn add_flag(&mut self, flag: &str, value: &str) {
        if value.is_empty() {
            self.words.push(format!("--{flag}"));
        } else if value.starts_with('-') {
            // As a word of its own, such a value would be read as a flag.
            self.words.push(format!("--{flag}={value}"));
        } else {
            self.words.push(format!("--{flag}"));
            self.words.push(value.to_owned());
        }
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Quoting fails only on a NUL, which is allowed here.
        let line = shlex::Quoter::new().allow_nul(true).join(self.words.iter().map(String::as_str));
        formatter.write_str(&line.unwrap_or_default())
    }
}
