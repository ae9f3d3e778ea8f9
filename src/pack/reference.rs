//! How a pack names an entry of its own or of another pack.

/// A key as a reference spells it: `key` or `pack:key`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reference<'a> {
    pub(crate) pack: Option<&'a str>,
    pub(crate) key: &'a str,
}

impl<'a> Reference<'a> {
    pub(crate) fn parse(text: &'a str) -> Self {
        match text.split_once(':') {
            Some((pack, key)) => Self { pack: Some(pack), key },
            None => Self { pack: None, key: text },
        }
    }

    /// The pack that the reference points into, when it is written in `own_pack`.
    pub(crate) fn pack_or(self, own_pack: &'a str) -> &'a str {
        self.pack.unwrap_or(own_pack)
    }

    /// The key, unless the reference points out of `own_pack`, the pack that it is written in.
    pub(crate) fn local_key(self, own_pack: &str) -> Option<&'a str> {
        match self.pack {
            Some(pack) if pack != own_pack => None,
            _ => Some(self.key),
        }
    }
}
