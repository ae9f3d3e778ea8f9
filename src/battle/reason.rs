//! The words of an explanation, with the source lines that they cite kept as data.

use super::Site;

/// Text for `why`, of one line or several.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reason {
    text: String,
    /// Each cited line, with the byte of `text` at which its citation starts.
    sites: Vec<(usize, Site)>,
}

impl Reason {
    /// `words` that stand for `site`, such as ` (boss.lua:9)`.
    pub(crate) fn citing(words: String, site: Site) -> Reason {
        Reason { text: words, sites: vec![(0, site)] }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Adds `more` at the end.
    pub(crate) fn push(&mut self, more: impl Into<Reason>) {
        let more = more.into();
        for (start, site) in more.sites {
            self.sites.push((self.text.len() + start, site));
        }
        self.text += &more.text;
    }

    /// A copy with `words` in front.
    pub(crate) fn after(&self, words: impl Into<Reason>) -> Reason {
        let mut joined = words.into();
        joined.push(self.clone());
        joined
    }

    /// Each line of the text, with the source lines that it cites.
    pub(crate) fn lines(&self) -> Vec<(&str, Vec<&Site>)> {
        let mut lines = Vec::new();
        let mut line_start = 0;
        for line in self.text.split_inclusive('\n') {
            let bytes = line_start..line_start + line.len();
            let cited = self.sites.iter().filter(|(start, _)| bytes.contains(start));
            lines.push((line.trim_end_matches(['\r', '\n']), cited.map(|(_, site)| site).collect()));
            line_start = bytes.end;
        }
        lines
    }
}

impl From<String> for Reason {
    fn from(text: String) -> Reason {
        Reason { text, sites: Vec::new() }
    }
}

impl From<&str> for Reason {
    fn from(text: &str) -> Reason {
        text.to_owned().into()
    }
}
