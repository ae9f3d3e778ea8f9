//! A pack's arts and chains, and the retail combos that get in their way.

use super::{Compiler, Skill, TomlPath, element_of, rider_of};
use crate::games::legaia::format::clip_name;
use crate::games::legaia::format::schema::{self, ARTS, ArtRef};
use crate::games::legaia::rules::{
    Arrows, ArtKind, ArtSet, Chain, HitModifier, Label, PackArt, Performer, Power, QUEUE_ROOM, Token, Who,
};
use crate::pack::Diagnostic;
use crate::text;

impl Compiler<'_> {
    pub(super) fn add_arts(&mut self) {
        for (key, art) in &self.pack.arts.arts {
            self.add_art(key, art);
        }
        for (key, chain) in &self.pack.arts.chains {
            self.add_chain(chain, &TomlPath::new(ARTS, "chains").key(key));
        }
    }

    fn add_art(&mut self, key: &str, art: &schema::Art) {
        let hero = art.character;
        let at = TomlPath::new(ARTS, "arts").key(key);
        let mut segments = Vec::new();
        for (index, segment) in art.segments.iter().enumerate() {
            let segment_at = at.key("segments").index(index);
            if let Some(clip) = self.find_retail_art(hero, &segment.art, &segment_at.key("art")) {
                segments.push((clip, self.hits_of(hero, clip, segment, &segment_at)));
            }
        }
        if segments.len() < art.segments.len() {
            return;
        }
        let written_arrows = art.arrows();
        let arrows = if written_arrows.is_empty() { Ok(Arrows::default()) } else { Arrows::parse(&written_arrows) };
        let Some(arrows) = self.ok_or_report(arrows, &at.key("commands")) else { return };
        let twist = HitModifier {
            damage_pct: art.damage_pct.into(),
            element: art.element.and_then(element_of),
            rider: art.rider.as_ref().map(rider_of),
        };
        let label = Label::in_pack(self.pack.id(), key, &art.name);
        let added = self.compiled.content.arts[hero].add(PackArt { label, arrows, ap: art.ap.into(), segments, twist });
        if let Some(token) = self.ok_or_report(added, &at) {
            self.add_lesson(Skill::Art(token), vec![hero], art.description.as_deref(), &art.learn, &at.key("learn"));
            self.warn_of_retail_combos(hero, arrows, &at.key("commands"));
        }
    }

    /// The `beats`, or else the clip, say how many hits there are. `power` only replaces the strength of those.
    fn hits_of(&mut self, hero: Who, clip: Token, segment: &schema::Segment, at: &TomlPath) -> Vec<Power> {
        let Some(record) = self.compiled.content.catalog.heroes[hero].arts.get(&clip) else { return Vec::new() };
        let written: Vec<Power> = segment.power.iter().filter_map(|power| Power::from_byte(power.0)).collect();
        // The author has seen the real clip, so a list of powers says more than our stand-in does.
        let is_clip_unknown = record.stand_in.iter().any(|key| key == "power") && !written.is_empty();
        let count = match segment.beats.len() {
            0 if is_clip_unknown => written.len(),
            0 => record.power.len(),
            beats => beats,
        };
        let hits = (0..count).filter_map(|hit| written.get(hit).or(record.power.get(hit))).copied().collect();
        if segment.beats.is_empty() && !written.is_empty() && written.len() != count {
            let message =
                format!("{} has {}, and `power` does not change that", record.name, text::counted(count, "hit"));
            self.warn(
                message,
                "list one power for each hit, or give `beats` to have another number of hits",
                &at.key("power"),
            );
        }
        hits
    }

    /// One of the hero's retail arts, by constant or by name.
    fn find_retail_art(&mut self, hero: Who, written: &ArtRef, at: &TomlPath) -> Option<Token> {
        let content = &self.compiled.content;
        let retail_arts = || content.arts[hero].arts().filter(|art| art.kind != ArtKind::Pack);
        let found = match written {
            ArtRef::Constant(token) => retail_arts()
                .find(|art| art.token == *token)
                .ok_or_else(|| format!("{} has no retail art {token:#04X}", content.catalog.heroes[hero].name)),
            ArtRef::Name(name) => retail_arts()
                .find(|art| is_name_of_art(name, &art.label, art.kind))
                .ok_or_else(|| text::unknown("retail art", name, retail_arts().map(|art| &art.label.name))),
        };
        let found = found.map(|art| (art.token, clip_name(hero, art.token, &art.label.name).to_owned()));
        let (token, clip_name) = self.ok_or_report(found, at)?;
        if let ArtRef::Name(name) = written
            && !name.trim().eq_ignore_ascii_case(&clip_name)
        {
            let refusal = Diagnostic::warning(format!("the game has no clip called `{name}`"));
            self.report(refusal.help(format!("write \"{clip_name}\", or {token:#04X}")).error_when_strict(), at);
        }
        Some(token)
    }

    fn warn_of_retail_combos(&mut self, hero: Who, arrows: Arrows, at: &TomlPath) {
        let bank = &self.compiled.content.arts[hero];
        let mut known = ArtSet::default();
        let mut same_combo = None;
        for art in bank.arts().filter(|art| art.kind != ArtKind::Pack) {
            known.insert(art.token);
            if same_combo.is_none() && !arrows.is_empty() && art.arrows == arrows {
                same_combo = Some(art);
            }
        }
        // A hero who knows every retail art, and has AP to spare, shows which retail art the arrows would set off.
        let master = Performer { known, ra_seru: true, ap_used_down: false, ap: i64::from(i32::MAX) };
        let queue = bank.queue(arrows, &master);
        let first_performed = bank.performed(&queue.tokens).next().and_then(|token| bank.art(token));
        let message = if let Some(art) = same_combo {
            format!("the retail art {} has the same combo, and shadows this one", art.label.name)
        } else if let Some(art) = first_performed {
            format!("the retail art {} ({}) eats into this combo", art.label.name, art.arrows)
        } else {
            return;
        };
        self.warn(message, "retail arts match first: choose arrows that hold no retail combo", at);
    }

    fn find_pack_art(&mut self, hero: Who, key: &str, at: &TomlPath) -> Option<Token> {
        let found = self.compiled.content.find_art(hero, &self.qualified(key), None);
        // If one of this pack's own arts is missing, it failed to compile and has been reported already.
        let is_own = self.pack.arts.arts.contains_key(key);
        if is_own { found.ok() } else { self.ok_or_report(found, at) }
    }

    fn add_chain(&mut self, chain: &schema::Chain, at: &TomlPath) {
        let hero = chain.character;
        let mut links = Vec::new();
        for (index, link) in chain.arts.iter().enumerate() {
            let link_at = at.key("arts").index(index);
            let found = match link {
                ArtRef::Name(key) => self.find_pack_art(hero, key, &link_at),
                ArtRef::Constant(_) => self.find_retail_art(hero, link, &link_at),
            };
            let Some(token) = found else { return };
            links.push(token);
        }
        if let Some(finisher) = self.find_pack_art(hero, &chain.finisher, &at.key("finisher")) {
            let chain = Chain { links, finisher };
            let tokens = self.compiled.content.arts[hero].fewest_tokens(&chain);
            if tokens > QUEUE_ROOM {
                let message = format!(
                    "this chain takes at least {tokens} steps, and a turn has {QUEUE_ROOM}, so its finisher never comes"
                );
                self.warn(message, "give its arts fewer segments or arrows", at);
            }
            self.compiled.content.arts[hero].add_chain(chain);
        }
    }
}

/// The format may add `1` to the name of a long art's first part, and `Hyper` to a Hyper Art whose name is shared.
fn is_name_of_art(written: &str, label: &Label, kind: ArtKind) -> bool {
    let written = Label::retail(written).key;
    match written.strip_prefix(&label.key) {
        Some("" | "_1") => true,
        Some("_hyper") => kind == ArtKind::Hyper,
        _ => false,
    }
}
