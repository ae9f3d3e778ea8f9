//! How stats change as a monster is seated and as a fight goes on.

use crate::battle::scale;
use crate::games::legaia::rules::terms::{MAX_RECORD_POOL, MAX_RECORD_STAT, Stat, Stats};

/// A record under enemy scaling. Agility is left alone, since it decides how many swings a turn holds.
pub(crate) fn scaled(record: Stats, thousandths: i64) -> Stats {
    Stats::from_fn(|stat| match stat {
        Stat::Agility => record[stat],
        Stat::Hp | Stat::Mp => scaled_pool(record[stat], thousandths),
        _ => scale(record[stat], thousandths, MAX_RECORD_STAT),
    })
}

/// HP, MP, EXP or gold under enemy scaling.
pub(crate) fn scaled_pool(value: i64, thousandths: i64) -> i64 {
    scale(value, thousandths, MAX_RECORD_POOL)
}

/// The stats that a monster fights with.
pub(crate) fn installed(record: Stats, scripted: bool) -> Stats {
    let Stats { attack, udf, ldf, intelligence, .. } = record;
    if scripted {
        let intelligence = intelligence + intelligence / 8;
        Stats { attack: attack + attack / 4, udf: 2 * udf, ldf: 2 * ldf, intelligence, ..record }
    } else {
        let harden = |defence| defence + defence / 2 + defence / 4;
        Stats { udf: harden(udf), ldf: harden(ldf), intelligence: intelligence + intelligence / 4, ..record }
    }
}

/// One step of an elixir or a monster's buff.
pub(crate) fn buffed(stat: i64) -> i64 {
    (stat + stat / 5).min(65535)
}
