//! The shell command that a report gives for playing one of its fights again.

use std::fmt;

/// The words of `bosswright VERB PACK FIGHT --FLAG VALUE ...`. It displays quoted for a shell.
#[derive(Clone)]
pub(crate) struct CommandLine {
    words: Vec<String>,
}

impl CommandLine {
    pub(crate) fn new(verb: &str, pack: &str, fight: &str) -> CommandLine {
        CommandLine { words: ["bosswright", verb, pack, fight].map(str::to_owned).into() }
    }

    pub(crate) fn add_flag(&mut self, flag: &str, value: &str) {
        // As a word of its own, a value that begins with `-` would be read as a flag.
        if value.starts_with('-') {
            self.words.push(format!("--{flag}={value}"));
        } else {
            self.words.push(format!("--{flag}"));
            self.words.push(value.to_owned());
        }
    }

    /// Adds a flag that takes no value.
    pub(crate) fn add_switch(&mut self, flag: &str) {
        self.words.push(format!("--{flag}"));
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Quoting fails only on a NUL, which is allowed here.
        let line = shlex::Quoter::new().allow_nul(true).join(self.words.iter().map(String::as_str));
        formatter.write_str(&line.unwrap_or_default())
    }
}
