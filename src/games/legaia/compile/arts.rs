//! A pack's arts and chains, and the retail combos that get in their way.

use super::items_and_spells::rider;
use super::monsters::element;
use super::{At, Compiler, Skill};
use crate::games::legaia::format::schema::{self, ARTS, ArtRef};
use crate::games::legaia::rules::{
    Arrows, ArtKind, ArtSet, Chain, HitModifier, Label, PackArt, Performer, Power, Token, Who,
};
use crate::pack::Diagnostic;

impl Compiler<'_> {
    pub(super) fn add_arts(&mut self) {
        let pack = self.pack;
        for (key, art) in &pack.arts.arts {
            self.add_art(key, art);
        }
        for (key, chain) in &pack.arts.chains {
            self.add_chain(&format!("chains.{key}"), chain);
        }
    }

    /// One of the hero's retail clips, by constant or by name.
    fn clip(&mut self, hero: Who, clip: &ArtRef, at: At) -> Option<Token> {
        let retail = || self.out.content.arts[hero].arts().filter(|art| art.kind != ArtKind::Pack);
        let found = match clip {
            ArtRef::Constant(token) => retail().find(|art| art.token == *token).ok_or_else(|| {
                format!("{} has no retail art {token:#04X}", self.out.content.catalog.heroes[hero].name)
            }),
            ArtRef::Name(name) => retail()
                .find(|art| names_clip(name, &art.label, art.kind))
                .ok_or_else(|| crate::text::unknown("retail art", name, retail().map(|art| &art.label.name))),
        };
        self.checked(found.map(|art| art.token), at)
    }

    fn add_art(&mut self, key: &str, art: &schema::Art) -> Option<()> {
        let (hero, path) = (art.character, format!("arts.{key}"));
        let segments = art.segments.iter().enumerate().map(|(index, segment)| {
            let clip = self.clip(hero, &segment.art, (ARTS, &format!("{path}.segments[{index}].art")))?;
            Some((clip, segment.power.iter().filter_map(|power| Power::from_byte(power.0)).collect()))
        });
        let segments = segments.collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>()?;
        let commands = (ARTS, &*format!("{path}.commands"));
        let arrows = match art.arrows().as_str() {
            "" => Arrows::default(),
            written => self.checked(Arrows::parse(written), commands)?,
        };
        let twist = HitModifier {
            damage_pct: art.damage_pct.into(),
            element: art.element.and_then(element),
            rider: art.rider.as_ref().map(rider),
        };
        let label = Label::in_pack(self.pack.id(), key, &art.name);
        let added = self.out.content.arts[hero].add(PackArt { label, arrows, ap: art.ap.into(), segments, twist });
        let token = self.checked(added, (ARTS, &path))?;
        self.add_lesson(Skill::Art(token), vec![hero], &art.learn, (ARTS, &path));
        self.warn_of_retail_combos(hero, arrows, commands);
        Some(())
    }

    fn warn_of_retail_combos(&mut self, hero: Who, arrows: Arrows, at: At) {
        let bank = &self.out.content.arts[hero];
        let mut known = ArtSet::default();
        bank.arts().filter(|art| art.kind != ArtKind::Pack).for_each(|art| _ = known.insert(art.token));
        let queue =
            bank.queue(arrows, &Performer { known, ra_seru: true, ap_used_down: false, ap: i64::from(i32::MAX) });
        let same = bank.arts().find(|art| art.kind != ArtKind::Pack && !arrows.is_empty() && art.arrows == arrows);
        let inside = bank.performed(&queue.tokens).next().and_then(|token| bank.art(token));
        let message = match (same, inside) {
            (Some(art), _) => format!("the retail art {} has the same combo, and shadows this one", art.label.name),
            (_, Some(art)) => format!("the retail art {} ({}) eats into this combo", art.label.name, art.arrows),
            (None, None) => return,
        };
        self.report(
            Diagnostic::warning(message).help("retail arts match first: choose arrows that hold no retail combo"),
            at,
        );
    }

    fn pack_art(&mut self, hero: Who, key: &str, at: At) -> Option<Token> {
        // An art that failed to compile has been reported already.
        let is_own = self.pack.arts.arts.contains_key(key);
        let found = self.out.content.find_art(hero, &self.qualified(key), None);
        if is_own { found.ok() } else { self.checked(found, at) }
    }

    fn add_chain(&mut self, path: &str, chain: &schema::Chain) -> Option<()> {
        let hero = chain.character;
        let links = chain.arts.iter().enumerate().map(|(index, link)| {
            let at = (ARTS, &*format!("{path}.arts[{index}]"));
            match link {
                ArtRef::Name(key) => self.pack_art(hero, key, at),
                ArtRef::Constant(_) => self.clip(hero, link, at),
            }
        });
        let links = links.collect::<Option<Vec<_>>>()?;
        let finisher = self.pack_art(hero, &chain.finisher, (ARTS, &format!("{path}.finisher")))?;
        self.out.content.arts[hero].add_chain(Chain { links, finisher });
        Some(())
    }
}

/// The format numbers the first part of a long art, and marks a Hyper Art that shares its name with another clip.
fn names_clip(written: &str, label: &Label, kind: ArtKind) -> bool {
    let written = Label::retail(written).key;
    let suffix = written.strip_prefix(&label.key);
    matches!(suffix, Some("" | "_1")) || (suffix == Some("_hyper") && kind == ArtKind::Hyper)
}
