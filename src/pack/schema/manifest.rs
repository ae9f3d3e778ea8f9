//! `pack.toml`.

use schemars::JsonSchema;
use semver::VersionReq;
use serde::Deserialize;

/// Names a pack and the packs that it builds on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    /// What other packs call this one: up to 48 of `a-z 0-9 _ -`, starting with a letter or digit.
    pub(crate) id: String,
    /// The title that players see.
    pub(crate) name: String,
    /// Three numbers, such as "1.0.0".
    pub(crate) version: String,
    /// The revision of the pack format, 1 to 3. The newest by default.
    pub(crate) schema: Option<i64>,
    /// The serial number of the game disc that the pack is made for.
    pub(crate) disc: Option<String>,
    /// A title for narrow places.
    pub(crate) short_name: Option<String>,
    /// What the pack adds.
    pub(crate) description: Option<String>,
    /// The terms that the pack is shared under, such as "MIT".
    pub(crate) license: Option<String>,
    /// An http or https address.
    pub(crate) homepage: Option<String>,
    /// Who made it.
    #[serde(default)]
    pub(crate) authors: Vec<String>,
    /// Search words, each spelt like an `id`.
    #[serde(default)]
    pub(crate) tags: Vec<String>,
    /// Packs that must load first, each as "id" or "id@range", such as "caves@1.2".
    #[serde(default)]
    pub(crate) requires: Vec<String>,
    /// Packs that cannot load beside this one, spelt as in `requires`.
    #[serde(default)]
    pub(crate) conflicts: Vec<String>,
    /// A PNG file under `assets/`. Bosswright does not read it.
    pub(crate) cover: Option<String>,
    /// The oldest version of the game engine that runs the pack. Bosswright does not compare it.
    pub(crate) min_engine: Option<String>,
}

impl Manifest {
    /// The well-formed entries of `requires`, each with its index.
    pub(crate) fn dependencies(&self) -> impl Iterator<Item = (usize, Dependency<'_>)> {
        Dependency::parse_each(&self.requires)
    }

    /// The well-formed entries of `conflicts`, each with its index.
    pub(crate) fn rivals(&self) -> impl Iterator<Item = (usize, Dependency<'_>)> {
        Dependency::parse_each(&self.conflicts)
    }
}

/// An entry of `requires` or `conflicts`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Dependency<'a> {
    pub(crate) id: &'a str,
    pub(crate) range: VersionReq,
}

impl<'a> Dependency<'a> {
    /// Reads `id` or `id@range`. A range is Cargo's, except that a blank may stand for its comma.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (id, range) = text.split_once('@').unwrap_or((text, "*"));
        let words = range.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
        let mut cargo_range = String::new();
        for word in words {
            let follows_operator = cargo_range.ends_with(['<', '>', '=', '^', '~']);
            if !cargo_range.is_empty() && !follows_operator {
                cargo_range.push(',');
            }
            cargo_range.push_str(word);
        }
        Some(Self { id: id.trim(), range: cargo_range.parse().ok()? })
    }

    fn parse_each(list: &'a [String]) -> impl Iterator<Item = (usize, Self)> {
        list.iter().enumerate().filter_map(|(index, text)| Some((index, Self::parse(text)?)))
    }

    /// With no range every version will do, even the pre-releases that Cargo's `*` passes over.
    pub(crate) fn accepts(&self, pack: &Manifest) -> bool {
        self.range == VersionReq::STAR || pack.version.parse().is_ok_and(|version| self.range.matches(&version))
    }
}
