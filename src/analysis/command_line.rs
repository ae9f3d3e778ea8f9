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
        let words: Vec<String> = self.words.iter().map(|word| shell_word(word)).collect();
        formatter.write_str(&words.join(" "))
    }
}

/// `word`, quoted so that it can be pasted into this system's shell.
pub(crate) fn shell_word(word: &str) -> String {
    if cfg!(windows) {
        return windows_word(word);
    }
    // Quoting fails only on a NUL, which is allowed here.
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
}

/// Double quotes are the only kind that both `cmd` and PowerShell take.
fn windows_word(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-./\\:=+".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    // A backslash before the closing quote would escape that quote.
    let closing_backslashes = &word[word.trim_end_matches('\\').len()..];
    format!("\"{}{closing_backslashes}\"", word.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::windows_word;

    #[test]
    fn a_word_for_windows_keeps_its_backslashes_and_takes_double_quotes() {
        assert_eq!(windows_word(r"C:\packs\caves"), r"C:\packs\caves");
        assert_eq!(windows_word("slime,slime"), r#""slime,slime""#);
        assert_eq!(windows_word(r"my packs\"), r#""my packs\\""#);
    }
}
