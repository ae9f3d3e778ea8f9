//! The small vocabulary of the rules: heroes, elements, stats, statuses and power bytes.

use std::fmt;
use std::ops::{BitOr, Index, IndexMut};

pub(crate) use crate::battle::Shape;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An item's place in [`Content`](super::Content): its retail id, or 256 and up for a pack's.
pub(crate) type ItemId = u16;
/// A spell's place in [`Content`](super::Content): its retail id, or 256 and up for a pack's.
pub(crate) type SpellId = u16;

pub(crate) const MAX_LEVEL: u8 = 99;
pub(crate) const MAX_SPELL_LEVEL: u8 = 9;
pub(crate) const MAX_AP: i64 = 100;
pub(crate) const MAX_DAMAGE: i64 = 9999;
pub(crate) const MAX_EXP: i64 = 9_999_999;
pub(crate) const MAX_GOLD: i64 = 99_999_999;
pub(crate) const MAX_STACK: u8 = 99;
/// The most HP, MP, EXP or gold that a monster's record holds.
pub(crate) const MAX_RECORD_POOL: i64 = 65535;
/// The most that a monster's record holds of any other stat.
pub(crate) const MAX_RECORD_STAT: i64 = 16383;

/// An enum that users write by name.
pub(crate) trait Named: Copy + 'static {
    const NOUN: &str;
    /// The names, and the variants in the same order.
    const CHOICES: (&[&str], &[Self]);

    /// Finds one by its name, in any case, or by its number.
    fn find(text: &str) -> Result<Self, String> {
        let (names, variants) = Self::CHOICES;
        let named = names.iter().position(|name| name.eq_ignore_ascii_case(text));
        let found = named.or_else(|| text.parse().ok()).and_then(|index| variants.get(index));
        found.copied().ok_or_else(|| crate::text::unknown(Self::NOUN, text, names))
    }
}

/// Declares an enum whose variants go by a lower-case name, in files and in messages.
macro_rules! named {
    ($(#[$doc:meta])* $kind:ident, $noun:literal: $($variant:ident $name:literal),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        $(#[$doc])*
        pub(crate) enum $kind {
            $(#[serde(rename = $name)] $variant),+
        }

        impl $kind {
            pub(crate) const NAMES: &[&str] = &[$($name),+];
            pub(crate) const ALL: [$kind; Self::NAMES.len()] = [$($kind::$variant),+];

            pub(crate) fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl Named for $kind {
            const NOUN: &str = $noun;
            const CHOICES: (&[&str], &[Self]) = (Self::NAMES, &Self::ALL);
        }
    };
}

named!(
    /// A member of the party.
    #[schemars(rename = "Character")]
    Who, "hero": Vahn "vahn", Noa "noa", Gala "gala"
);
named!(
    Element, "element":
    Earth "earth", Water "water", Fire "fire", Wind "wind", Thunder "thunder", Light "light", Dark "dark",
    Neutral "neutral"
);
named!(
    /// A status ailment.
    Status, "status":
    Venom "venom", Toxic "toxic", Numb "numb", Sleep "sleep", Confuse "confuse", Rot "rot", Curse "curse", Stone "stone"
);
named!(
    /// The eight stats, in the order that a level-up draws for them.
    Stat, "stat":
    Hp "hp", Mp "mp", Agility "agility", Attack "attack", Udf "udf", Ldf "ldf", Speed "speed",
    Intelligence "intelligence"
);

impl Who {
    /// The name with a capital, for a sentence.
    pub(crate) fn title(self) -> String {
        let (first, rest) = self.name().split_at(1);
        first.to_uppercase() + rest
    }
}

/// Declares a struct with one field for each variant of an enum, indexed by that enum.
macro_rules! one_for_each {
    ($(#[$doc:meta])* $name:ident[$key:ident]: $($field:ident $variant:ident),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name<T = i64> {
            $(pub(crate) $field: T),+
        }

        impl<T> $name<T> {
            /// Calls `value` for each key, in order.
            pub(crate) fn from_fn(mut value: impl FnMut($key) -> T) -> Self {
                $name { $($field: value($key::$variant)),+ }
            }
        }

        impl<T> Index<$key> for $name<T> {
            type Output = T;

            fn index(&self, key: $key) -> &T {
                match key { $($key::$variant => &self.$field),+ }
            }
        }

        impl<T> IndexMut<$key> for $name<T> {
            fn index_mut(&mut self, key: $key) -> &mut T {
                match key { $($key::$variant => &mut self.$field),+ }
            }
        }
    };
}

one_for_each!(
    /// A value for each hero.
    Trio[Who]: vahn Vahn, noa Noa, gala Gala
);
one_for_each!(
    /// A value for each stat. `hp` and `mp` are the maxima.
    Stats[Stat]: hp Hp, mp Mp, agility Agility, attack Attack, udf Udf, ldf Ldf, speed Speed, intelligence Intelligence
);

/// A set of statuses: bit n is `Status::ALL[n]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Statuses(pub(crate) u8);

impl Statuses {
    pub(crate) const NONE: Self = Statuses(0);
    pub(crate) const ALL: Self = Statuses(u8::MAX);
    pub(crate) const POISON: Self = Self::of(&[Status::Venom, Status::Toxic]);
    /// The statuses that cost an actor its turn.
    pub(crate) const HELPLESS: Self = Self::of(&[Status::Stone, Status::Sleep, Status::Numb]);
    /// The statuses that taking damage ends.
    pub(crate) const FRAGILE: Self = Self::of(&[Status::Numb, Status::Sleep, Status::Confuse]);

    pub(crate) const fn of(statuses: &[Status]) -> Self {
        match statuses {
            [] => Self::NONE,
            [first, rest @ ..] => Statuses(1 << *first as u8 | Self::of(rest).0),
        }
    }

    pub(crate) fn has(self, status: Status) -> bool {
        self.0 >> status as u8 & 1 != 0
    }

    /// Whether the two sets have a status in common.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Status> {
        Status::ALL
            .into_iter()
            .take_while(move |status| self.0 >> *status as u8 != 0)
            .filter(move |status| self.has(*status))
    }
}

impl BitOr for Statuses {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Statuses(self.0 | other.0)
    }
}

/// A status that a hit may leave behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rider {
    pub(crate) status: Status,
    /// A percent. Without one, the status has its retail odds.
    pub(crate) chance: Option<u8>,
    /// A pack's rider is rolled only for monsters.
    pub(crate) spares_heroes: bool,
}

/// Which narrow hits pass a monster by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Height {
    #[default]
    Normal,
    Floating,
    Short,
}

/// One hit's power byte: its multiplier, and whether it meets the upper or the lower defence.
///
/// The bytes run in four groups of five multipliers: narrow upper, narrow lower, wide upper and wide lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "WrittenPower", into = "WrittenPower")]
pub(crate) struct Power(u8);

impl Power {
    pub(crate) const U20: Power = Power(0x18);
    pub(crate) const L20: Power = Power(0x1D);
    const FIRST: u8 = 0x0C;
    /// The bytes below this are narrow copies, which can miss.
    const FIRST_WIDE: u8 = 0x16;
    const LAST: u8 = 0x1F;

    pub(crate) fn from_byte(byte: u8) -> Option<Power> {
        if (Self::FIRST..=Self::LAST).contains(&byte) { Some(Power(byte)) } else { None }
    }

    /// Reads `U12` to `L28`, in any case.
    pub(crate) fn from_name(name: &str) -> Option<Power> {
        (Self::FIRST_WIDE..=Self::LAST).map(Power).find(|power| power.to_string().eq_ignore_ascii_case(name))
    }

    /// From 0 for the weakest multiplier to 4 for the strongest.
    pub(crate) fn grade(self) -> usize {
        usize::from((self.0 - Self::FIRST) % 5)
    }

    pub(crate) fn multiplier(self) -> i64 {
        static SIXTEENTHS: [u8; 5] = [12, 18, 20, 22, 28];
        SIXTEENTHS[self.grade()].into()
    }

    pub(crate) fn is_upper(self) -> bool {
        (self.0 - Self::FIRST) % 10 < 5
    }

    /// A narrow upper hit passes over a short monster, and a narrow lower hit passes under a floating one.
    pub(crate) fn reaches(self, height: Height) -> bool {
        let missed_height = if self.is_upper() { Height::Short } else { Height::Floating };
        self.0 >= Self::FIRST_WIDE || height != missed_height
    }
}

impl fmt::Display for Power {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.is_upper() { 'U' } else { 'L' }, self.multiplier())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a power such as \"U20\", or a byte from 0x0C to 0x1F")]
enum WrittenPower {
    Byte(u8),
    Name(String),
}

impl TryFrom<WrittenPower> for Power {
    type Error = &'static str;

    fn try_from(written: WrittenPower) -> Result<Self, Self::Error> {
        match written {
            WrittenPower::Byte(byte) => Power::from_byte(byte),
            WrittenPower::Name(name) => Power::from_name(&name),
        }
        .ok_or("a power is U or L followed by 12, 18, 20, 22 or 28, or a byte from 0x0C to 0x1F")
    }
}

impl From<Power> for WrittenPower {
    fn from(power: Power) -> Self {
        if power.0 < Power::FIRST_WIDE { WrittenPower::Byte(power.0) } else { WrittenPower::Name(power.to_string()) }
    }
}
