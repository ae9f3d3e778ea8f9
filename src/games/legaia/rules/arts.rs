//! A hero's arts, and the matching that turns arrows into a queue of swings and arts.
//!
//! Matching runs from the last arrow back to the first. A normal art replaces only its last arrow, so the arrows before
//! that are still swung, and may end another art. For Vahn, whose Somersault is UDU:
//!
//! ```text
//! arrows   U  D  U
//! queue    U  D  STARTER Somersault
//! ```

use arrayvec::ArrayVec;

use super::arrows::{Arrow, Arrows, FIRST_ART, FIRST_PACK_ART, MAX_ARROWS, MAX_CLIP_HITS, MAX_WRITES, Token};
use super::catalog::{ArtKind, HeroRecord};
use super::registry::{Label, Registry};
use super::terms::{Element, Power, Rider};

/// The token that comes before a known normal art, or a pack's art.
const STARTER: Token = 0x19;
/// The token that comes before a Hyper Art, a Super Art, a chain's finisher, or an art that is just being learned.
const SPECIAL_STARTER: Token = 0x1A;
const TOKENS: usize = 0x80;

/// Each arrow can end one art, and a Super and a chain may follow.
const MAX_QUEUE: usize = (MAX_ARROWS + 2) * (MAX_WRITES + 1);
/// The game's queue has 19 bytes, the last of which ends it.
pub(crate) const QUEUE_ROOM: usize = 18;

/// A set of one hero's arts, retail and pack alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ArtSet(u128);

impl ArtSet {
    pub(crate) fn has(self, art: Token) -> bool {
        self.0.checked_shr(art.into()).is_some_and(|bits| bits & 1 != 0)
    }

    /// Says whether it is new.
    pub(crate) fn insert(&mut self, art: Token) -> bool {
        let before = self.0;
        self.0 |= 1u128.checked_shl(art.into()).unwrap_or(0);
        self.0 != before
    }

    pub(crate) fn remove(&mut self, art: Token) {
        self.0 &= !1u128.checked_shl(art.into()).unwrap_or(0);
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Token> {
        (FIRST_ART..TOKENS as Token).take_while(move |art| self.0 >> art != 0).filter(move |art| self.has(*art))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Art {
    pub(crate) label: Label,
    pub(crate) token: Token,
    pub(crate) kind: ArtKind,
    /// Empty for a segment, and for a pack art that only a chain performs.
    pub(crate) arrows: Arrows,
    /// What a pack art costs. Retail costs follow from the arrows.
    ap: i64,
    /// The tokens that the art puts in the queue.
    writes: Vec<Token>,
    /// For a Super Art, the tokens that the queue must end with.
    follows: Vec<Token>,
}

impl Art {
    /// The art's cost in AP. A Super Art costs nothing beyond the arts that lead to it.
    pub(crate) fn cost(&self, ap_used_down: bool) -> i64 {
        let arrows = self.arrows.len() as i64;
        match (self.kind, ap_used_down) {
            (ArtKind::Miracle, false) => arrows * 11,
            (ArtKind::Miracle, true) => arrows * 5 + 4,
            (ArtKind::Hyper, false) => arrows * 10,
            (ArtKind::Hyper, true) => arrows * 5,
            (ArtKind::Normal, false) => arrows * 6,
            (ArtKind::Normal, true) => arrows * 3,
            (ArtKind::Pack, false) => self.ap,
            (ArtKind::Pack, true) => self.ap / 2,
            (ArtKind::Super | ArtKind::Segment, _) => 0,
        }
    }
}

impl AsRef<Label> for Art {
    fn as_ref(&self) -> &Label {
        &self.label
    }
}

/// What a pack art does to each of its hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HitModifier {
    pub(crate) damage_pct: i64,
    pub(crate) element: Option<Element>,
    pub(crate) rider: Option<Rider>,
}

/// The hits that one token plays.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clip {
    /// The art that it is part of.
    pub(crate) art: Token,
    pub(crate) hits: ArrayVec<Power, MAX_CLIP_HITS>,
    /// Only a pack's art has one.
    pub(crate) twist: Option<HitModifier>,
}

/// A pack's art, ready to add to a hero's bank.
#[derive(Clone, Debug)]
pub(crate) struct PackArt {
    pub(crate) label: Label,
    pub(crate) arrows: Arrows,
    pub(crate) ap: i64,
    /// For each segment, the retail clip that it borrows and its hits; with no hits it keeps the clip's.
    pub(crate) segments: Vec<(Token, Vec<Power>)>,
    pub(crate) twist: HitModifier,
}

/// A pack's Super Art: `finisher` follows a turn whose arts end with `links`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chain {
    pub(crate) links: Vec<Token>,
    pub(crate) finisher: Token,
}

/// The facts about a hero that decide which arts its arrows set off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Performer {
    pub(crate) known: ArtSet,
    pub(crate) ra_seru: bool,
    pub(crate) ap_used_down: bool,
    pub(crate) ap: i64,
}

impl Performer {
    /// Whether entering the art's arrows can set it off, AP aside.
    pub(crate) fn may_perform(&self, art: &Art) -> bool {
        match art.kind {
            ArtKind::Miracle => self.ra_seru,
            ArtKind::Hyper => self.ra_seru && self.known.has(art.token),
            ArtKind::Normal | ArtKind::Super => true,
            ArtKind::Pack => self.known.has(art.token),
            ArtKind::Segment => false,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    pub(crate) tokens: ArrayVec<Token, MAX_QUEUE>,
    pub(crate) ap_cost: i64,
    /// The AP that were claimed by pack arts for which the queue then had no room.
    pub(crate) ap_refunded: i64,
    /// The normal arts that it performs for the first time.
    pub(crate) learned: ArtSet,
    miracle: bool,
}

impl Queue {
    /// Puts `starter` and the art's tokens in place of the tokens from `from` up to `to`.
    fn write(&mut self, from: usize, to: usize, starter: Token, art: &Art) {
        let end = self.tokens.len();
        let width = 1 + art.writes.len();
        let new_end = end - (to - from) + width;
        // Move the tokens after `to` so that exactly `width` places are free.
        self.tokens.extend((end..new_end).map(|_| 0));
        self.tokens.copy_within(to..end, from + width);
        self.tokens.truncate(new_end);
        self.tokens[from] = starter;
        self.tokens[from + 1..from + width].copy_from_slice(&art.writes);
    }
}

/// The arts that matching tries, listed under their first two arrows.
type Openings = [Vec<Token>; 16];

/// Every art of one hero.
#[derive(Clone, Debug)]
pub(crate) struct ArtBank {
    pub(super) arts: Registry<Art>,
    clips: Vec<Clip>,
    retail: Openings,
    /// The packs' arts, which are matched after the retail ones.
    pack: Openings,
    miracles: Vec<Token>,
    supers: Vec<Token>,
    chains: Vec<Chain>,
}

impl ArtBank {
    pub(super) fn new(hero: &HeroRecord) -> Self {
        let mut bank = ArtBank {
            arts: Registry::new("art", FIRST_PACK_ART.into()),
            clips: vec![Clip::default(); FIRST_PACK_ART.into()],
            retail: Openings::default(),
            pack: Openings::default(),
            miracles: Vec::new(),
            supers: Vec::new(),
            chains: Vec::new(),
        };
        for (&token, record) in &hero.arts {
            let arrows = Arrows::parse(&record.arrows).unwrap_or_default();
            match record.kind {
                ArtKind::Super => bank.supers.push(token),
                ArtKind::Segment => {}
                _ => bank.retail[arrows.opening()].push(token),
            }
            if record.kind == ArtKind::Miracle {
                bank.miracles.push(token);
            }
            let hits = record.power.iter().copied().collect();
            bank.clips[usize::from(token)] = Clip { art: record.part_of.unwrap_or(token), hits, twist: None };
            let writes = if record.writes.is_empty() { vec![token] } else { record.writes.clone() };
            let label = Label::retail(&record.name);
            let follows = record.follows.clone();
            bank.arts.put(token.into(), Art { label, token, kind: record.kind, arrows, ap: 0, writes, follows });
        }
        bank
    }

    /// Gives each of the art's segments the next free token, and returns the first.
    pub(crate) fn add(&mut self, art: PackArt) -> Result<Token, String> {
        let first = self.clips.len();
        let end = first + art.segments.len();
        if end > TOKENS {
            return Err(format!("a hero has room for {} pack art segments", TOKENS - usize::from(FIRST_PACK_ART)));
        }
        if !(1..=MAX_WRITES).contains(&art.segments.len()) {
            return Err(format!("an art has from 1 to {MAX_WRITES} segments"));
        }
        let token = first as Token;
        for (borrowed, hits) in &art.segments {
            let hits = if hits.is_empty() { self.clip(*borrowed).map_or(&[][..], |clip| &clip.hits) } else { hits };
            let hits = hits.iter().copied().take(MAX_CLIP_HITS).collect();
            self.clips.push(Clip { art: token, hits, twist: Some(art.twist) });
        }
        if art.arrows.len() >= 2 {
            self.pack[art.arrows.opening()].push(token);
        }
        let PackArt { label, arrows, ap, .. } = art;
        let writes = (first..end).map(|token| token as Token).collect();
        self.arts.put(first, Art { label, token, kind: ArtKind::Pack, arrows, ap, writes, follows: Vec::new() });
        Ok(token)
    }

    pub(crate) fn add_chain(&mut self, mut chain: Chain) {
        for link in &mut chain.links {
            *link = self.clip(*link).map_or(*link, |clip| clip.art);
        }
        self.chains.push(chain);
    }

    pub(crate) fn art(&self, token: Token) -> Option<&Art> {
        self.arts.get(token.into())
    }

    /// Retail arts in list order, then the packs'.
    pub(crate) fn arts(&self) -> impl Iterator<Item = &Art> {
        self.arts.iter().map(|(_, art)| art)
    }

    /// The text to store for an art, which finds the art again whichever packs are loaded.
    pub(crate) fn lasting_name(&self, token: Token) -> String {
        self.arts.lasting_name(token.into())
    }

    /// The clips that an art plays, in order.
    pub(crate) fn clips_of(&self, token: Token) -> impl Iterator<Item = &Clip> {
        let tokens = self.art(token).map_or(&[][..], |art| &art.writes);
        tokens.iter().filter_map(|token| self.clip(*token))
    }

    pub(crate) fn chains(&self) -> &[Chain] {
        &self.chains
    }

    pub(crate) fn clip(&self, token: Token) -> Option<&Clip> {
        if token < FIRST_ART {
            return None;
        }
        self.clips.get(usize::from(token))
    }

    /// The swings and arts that `performer` plays for `arrows`.
    pub(crate) fn queue(&self, arrows: Arrows, performer: &Performer) -> Queue {
        let mut queue = Queue::default();
        queue.tokens.extend(arrows.iter().map(Arrow::token));
        self.match_arts(&self.retail, &mut queue, performer);
        if !queue.miracle {
            self.match_arts(&self.pack, &mut queue, performer);
            for art in queue.learned.iter() {
                if let Some(at) = queue.tokens.windows(2).position(|pair| pair == [STARTER, art]) {
                    queue.tokens[at] = SPECIAL_STARTER;
                }
            }
            self.finish_with_super(&mut queue);
            self.cut_to_room(&mut queue, performer);
        }
        self.finish_with_chain(&mut queue, performer);
        queue
    }

    /// The arts that a queue's `tokens` perform, in order.
    pub(crate) fn performed<'a>(&'a self, tokens: &'a [Token]) -> impl DoubleEndedIterator<Item = Token> + 'a {
        // A Miracle's string of borrowed clips is one art, which only a chain's finisher can follow.
        let miracle =
            self.miracles.iter().filter_map(|token| self.art(*token)).find(|art| tokens.starts_with(&art.writes));
        let rest = &tokens[miracle.map_or(0, |art| art.writes.len())..];
        let started = rest.windows(2).filter(|pair| matches!(pair[0], STARTER | SPECIAL_STARTER));
        let others = started.filter_map(|pair| self.clip(pair[1]).map(|clip| clip.art));
        miracle.map(|art| art.token).into_iter().chain(others)
    }

    /// Whether a queue's `tokens` hold a Super Art or a chain's finisher.
    pub(crate) fn has_super(&self, tokens: &[Token]) -> bool {
        let special = tokens.windows(2).filter(|pair| pair[0] == SPECIAL_STARTER);
        let mut arts = special.filter_map(|pair| self.art(self.clip(pair[1])?.art));
        arts.any(|art| matches!(art.kind, ArtKind::Super | ArtKind::Pack))
    }

    /// Tries every art at each start, from the last token back to the first.
    fn match_arts(&self, openings: &Openings, queue: &mut Queue, performer: &Performer) {
        // The unbroken arrows from `start` on.
        let mut run = Arrows::default();
        for start in (0..queue.tokens.len()).rev() {
            let Some(arrow) = Arrow::from_token(queue.tokens[start]) else {
                run = Arrows::default();
                continue;
            };
            run = run.preceded_by(arrow);
            for art in openings[run.opening()].iter().filter_map(|token| self.art(*token)) {
                if !run.starts_with(art.arrows) || !performer.may_perform(art) {
                    continue;
                }
                let cost = art.cost(performer.ap_used_down);
                if queue.ap_cost + cost > performer.ap {
                    break;
                }
                queue.ap_cost += cost;
                let end = start + art.arrows.len();
                match art.kind {
                    ArtKind::Miracle => {
                        queue.tokens = art.writes.iter().copied().collect();
                        queue.miracle = true;
                        queue.learned = ArtSet::default();
                        return;
                    }
                    ArtKind::Hyper => {
                        queue.write(start, end, SPECIAL_STARTER, art);
                        run = Arrows::default();
                    }
                    _ => {
                        queue.write(end - 1, end, STARTER, art);
                        run = run.first(art.arrows.len() - 1);
                        if !performer.known.has(art.token) {
                            queue.learned.insert(art.token);
                        }
                    }
                }
            }
        }
    }

    fn ends_with_arts(&self, tokens: &[Token], arts: &[Token]) -> bool {
        let mut performed = self.performed(tokens).rev();
        arts.iter().rev().all(|art| performed.next() == Some(*art))
    }

    /// If the queue ends as a Super Art requires, that Super Art replaces the last art.
    fn finish_with_super(&self, queue: &mut Queue) {
        let tokens = &queue.tokens;
        let mut supers = self.supers.iter().filter_map(|token| self.art(*token));
        if let Some(art) = supers.find(|art| art.follows.last() == tokens.last() && tokens.ends_with(&art.follows)) {
            let end = tokens.len();
            queue.write(end - 2, end, SPECIAL_STARTER, art);
        }
    }

    /// A pack art that is cut short costs all its AP, and one that is wholly lost costs none.
    fn cut_to_room(&self, queue: &mut Queue, performer: &Performer) {
        let lost_tokens = queue.tokens.get(QUEUE_ROOM..).unwrap_or_default();
        // Only the first segment of a pack art has the art's own token.
        let lost_arts = lost_tokens.iter().filter_map(|token| self.art(*token)).filter(|art| art.kind == ArtKind::Pack);
        queue.ap_refunded = lost_arts.map(|art| art.cost(performer.ap_used_down)).sum();
        queue.ap_cost -= queue.ap_refunded;
        queue.tokens.truncate(QUEUE_ROOM);
    }

    /// Of the known chains whose links end the queue, the longest is chosen, and of equals the last. If its finisher
    /// does not fit or cannot be paid for, no shorter chain is tried.
    fn finish_with_chain(&self, queue: &mut Queue, performer: &Performer) {
        let is_set_off =
            |chain: &&Chain| performer.known.has(chain.finisher) && self.ends_with_arts(&queue.tokens, &chain.links);
        let chain = self.chains.iter().filter(is_set_off).max_by_key(|chain| chain.links.len());
        let Some(finisher) = chain.and_then(|chain| self.art(chain.finisher)) else { return };
        let cost = finisher.cost(performer.ap_used_down);
        let end = queue.tokens.len();
        if end + 1 + finisher.writes.len() <= QUEUE_ROOM && queue.ap_cost + cost <= performer.ap {
            queue.ap_cost += cost;
            queue.write(end, end, SPECIAL_STARTER, finisher);
        }
    }

    /// The fewest tokens that `chain` can take, with its finisher. Each link shares what arrows it can with the one
    /// before.
    pub(crate) fn fewest_tokens(&self, chain: &Chain) -> usize {
        let mut tokens = 0;
        let mut earlier_arrows = Vec::new();
        for art in chain.links.iter().chain([&chain.finisher]).filter_map(|token| self.art(*token)) {
            tokens += 1 + art.writes.len();
            let is_swung = matches!(art.kind, ArtKind::Normal | ArtKind::Pack) && art.token != chain.finisher;
            let arrows: Vec<Arrow> = if is_swung { art.arrows.iter().collect() } else { Vec::new() };
            let swings = arrows.len().saturating_sub(1);
            let shared = (0..=swings).rev().find(|count| earlier_arrows.ends_with(&arrows[..*count])).unwrap_or(0);
            tokens += swings - shared;
            earlier_arrows = arrows;
        }
        tokens
    }
}
