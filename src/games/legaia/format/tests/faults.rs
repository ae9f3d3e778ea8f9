//! Packs with one fault each. In a case, `@` starts the line that the diagnostic must point at.

use super::{bog, line, manifest, sole};
use crate::games::legaia::format::LegaiaPack;
use crate::pack::Severity::{self, Error, Warning};

type Case<'a> = (Severity, &'a str, &'a str);

const TOAD: &str = "[monsters.toad]\nbase = { kind = 'monster', id = 4 }\n";
const POND: &str = "[formations.pond]\nmonsters = ['toad']\n";
const OPENING: &str = "[[monsters.toad.script.phases]]\nmoves = [{ attack = 0 }]\n[[monsters.toad.script.phases]]\n";

/// Checks each case as the text of `file` after `prefix`. The file `battle.toml` is otherwise a valid one.
#[track_caller]
fn check(file: &str, prefix: &str, cases: &[Case<'_>]) {
    let battle = format!("{TOAD}{POND}[bosses.king]\nformation = 'pond'\n");
    for &(severity, text, words) in cases {
        let text = format!("\n{prefix}{text}");
        let (before, after) = text.split_once("\n@").expect("a case marks its line");
        let (pack, found) =
            LegaiaPack::parse(bog(&[("battle.toml", &battle), (file, &format!("{before}\n{after}"))]), &[]);
        let fault = sole(&found, words);
        assert_eq!((fault.severity, line(fault)), (severity, before.split('\n').count() + 1), "{fault}");
        assert_eq!(fault.place.as_ref().unwrap().file, format!("bog/{file}"));
        assert_eq!(pack.is_some(), severity == Warning, "{fault}");
    }
}

#[test]
fn manifests() {
    check(
        "pack.toml",
        &manifest("bog", ""),
        &[
            (Error, "@schema = 4\nfuture = true", "`schema` 4 is too new"),
            (Error, "@schema = 0", "from 1 to 3"),
            (Error, "@disc = 'SLES-1'", "unsupported disc"),
            (Error, "@tags = ['Wet']", "`tags[0]` holds the malformed id"),
            (Error, "@requires = ['fen@one']", "malformed version range"),
            (Error, "@requires = ['bog']", "this pack itself"),
            (Error, "requires = ['fen']\n@conflicts = ['fen']", "also in `requires`"),
            (Error, "@licence = 'MIT'", "did you mean `license`?"),
            (Warning, "@tags = ['wet', 'wet']", "`tags[1]` repeats"),
            (Warning, "@homepage = 'bog.example'", "not a web address"),
            (Warning, "@cover = 'front.jpg'", "not a PNG"),
            (Warning, "@min_engine = 'soon'", "not a full version"),
            (Warning, "schema = 1\n@min_engine = '9.0.0'", "set `schema = 2`"),
        ],
    );
    check(
        "pack.toml",
        "description = 'Damp'\nauthors = ['me']\nlicense = 'MIT'\n",
        &[
            (Error, "@id = 'My Bog'\nname = 'B'\nversion = '1.0.0'", "malformed id"),
            (Error, "id = 'bog'\n@name = ' '\nversion = '1.0.0'", "`name` is blank"),
            (Error, "id = 'bog'\nname = 'B'\n@version = '1.0'", "three numbers"),
            (Error, "id = 'bog'\nname = 'B'\n@version = 1.0", "must be text in quotes, not 1.0"),
        ],
    );
    check("pack.toml", "", &[(Warning, "@id = 'bog'\nname = 'B'\nversion = '1.0.0'", "no `description`, `authors`")]);
}

#[test]
fn monsters() {
    check(
        "battle.toml",
        TOAD,
        &[
            (Error, "@defense = 4", "`monsters.toad` has an unknown key `defense` / did you mean `defence`?"),
            (Error, "@xp = 4", "did you mean `exp`?"),
            (Error, "@hp = '300'", "the number is quoted, which makes it text: write 300"),
            (Error, "@hp = 1.5", "`{ mul = 1.5 }`, not 1.5"),
            (Error, "@hp = -1", "from 0 to 4294967295"),
            (Error, "@hp = { mull = 2 }", "`monsters.toad.hp` needs the key `mul`"),
            (Error, "@hp = 2001-02-03", "not a date or time"),
            (Error, "spells = [1\n@hp = 1\nmp = 2", "close a bracket"),
            (Error, "@hp = ", "invalid TOML"),
            (Error, "hp = 1\n@hp = 2", "only once"),
            (Error, "@name = “Toad”", "curly"),
            (Error, "@element = 8", "`monsters.toad.element` is 8, which is out of range / use a number from 0 to 7"),
            (Error, "@element = 'fire'", "must be a whole number, not the text \"fire\""),
            (Error, "@element = -1", "cannot be negative"),
            (Error, "@spells = [1, 2, 3, 4]", "too many spells"),
            (Error, "@spells = 1", "must be a list"),
            (Error, "@drop = { item = 0, chance_pct = 5 }", "from 1 to 255"),
            (Error, "@drop = { item = 1, chance_pct = 101 }", "from 0 to 100"),
            (Error, "@drop = { item = 1 }", "needs the key `chance_pct`"),
            (Error, "@steal = { item = 'wart', chance_pct = 5 }", "define `[items.wart]` in items.toml"),
            (Error, "@steal = { item = 'fen:wart', chance_pct = 5 }", "add \"fen\" to `requires`"),
            (Warning, "@hp = { mul = 0 }", "leaves the stat at 1"),
            (Warning, "@hp = { mul = 2, add = 1 }", "unknown key `add`, which is ignored"),
        ],
    );
    check(
        "battle.toml",
        POND,
        &[
            (Error, "@[monsters.toad]\nhp = 1", "`monsters.toad` needs the key `base`"),
            (Error, "[monsters.toad]\n@bsae = { kind = 'monster', id = 4 }", "did you mean `base`?"),
            (Error, "[monsters.toad]\n@base = { kind = 'item', id = 4 }", "must be \"monster\", not \"item\""),
            (Error, "[monsters.toad]\n@base = { kind = 'monster', id = 187 }", "from 1 to 186"),
            (Error, "[monsters.toad]\n@base = 4", "must be a table, not 4"),
            (Error, "@[monster.toad]\nhp = 1", "did you mean `monsters`?"),
        ],
    );
}

#[test]
fn formations_encounters_and_bosses() {
    let twin = "[monsters.twin]\nbase = { kind = 'monster', id = 4 }\n";
    check(
        "battle.toml",
        &format!("{TOAD}{twin}"),
        &[
            (Error, "@[formations.Big-Pond]\nmonsters = ['toad']", "not a valid formation key"),
            (Error, "@[formations.'bog:a']\nmonsters = ['toad']", "no `pack:` prefix"),
            (Error, "[formations.a]\n@monsters = []", "too few monsters"),
            (Error, "[formations.a]\n@monsters = ['toad', 'toad', 'toad', 'toad', 'bog:toad']", "too many monsters"),
            (Error, "[formations.a]\nmonsters = ['toad',\n@'taod']", "unknown monster `taod` / did you mean `toad`?"),
            (Error, "[formations.a]\n@monsters = ['fen:toad']", "a monster of another pack"),
            (
                Error,
                "[formations.a]\nmonsters = ['toad',\n@{ kind = 'monster', id = 4 }]",
                "the retail one beside `toad`",
            ),
            (
                Error,
                "[monsters.egg]\nbase = { kind = 'monster', id = 5 }\n[monsters.egg.script.enrage]\nwhen.round = 2\n\
             @summon = ['egg', 'twin']\n[formations.a]\nmonsters = ['toad']\nwaves = [{ monsters = ['egg'] }]",
                "second version of retail monster 4 into `formations.a`",
            ),
        ],
    );
    check(
        "battle.toml",
        &format!("{TOAD}{POND}"),
        &[
            (Error, "@stage = { scene = 'Bog' }", "not a scene name"),
            (Error, "@stage = { scene = 'bog', tint = [1, 2, 3, 4] }", "exactly 3 values, not 4"),
            (Error, &format!("@waves = [{}]", "{ monsters = ['toad'] },".repeat(17)), "too many waves: 17"),
            (Error, "@[formations.pond.waves]\nmonsters = ['toad']", "double brackets"),
            (Error, "@waves = [{ monsters = ['toad'], count = 2 }]", "no meaning in a `wipe` wave"),
            (Error, "@waves = [{ monsters = ['toad'], count = 2, arrival = 'refil' }]", "did you mean `refill`?"),
            (Error, "@waves = [{ monsters = [], count = 2, arrival = 'refill' }]", "too few monsters"),
            (Error, "@waves = [{ monsters = ['toad'], count = 65, arrival = 'refill' }]", "from 1 to 64"),
            (Error, "@waves = [{ monsters = ['toad'], max_standing = 5, arrival = 'refill' }]", "from 1 to 4"),
            (
                Error,
                "[[encounters]]\nscene = 'a'\n@formations = [{ formation = 'pond', weight = 0 }]",
                "nothing to draw",
            ),
            (Error, "[[encounters]]\nscene = 'a'\nformations = [{ formation = 'pond' }]\n@steps = [9, 8]", "fewest"),
            (Error, "[bosses.a]\n@formation = 'pnod'", "did you mean `pond`?"),
            (Error, "[bosses.a]\nformation = 'pond'\n@once = 'true'", "write true without the quotes"),
            (Error, "[bosses.a]\nformation = 'pond'\n@music = { kind = 'bgm', id = 81 }", "from 0 to 80"),
            (Error, "[bosses.a]\nformation = 'pond'\n@music = { kind = 'song', id = 8 }", "use one of: bgm, track"),
            (Warning, "[bosses.a]\nformation = 'pond'\n@intro = 'hi'\noutro = 'bye'", "look there for `bye`, `hi`"),
        ],
    );
}

#[test]
fn scripts() {
    check(
        "battle.toml",
        &format!("{TOAD}[monsters.toad.script]\n"),
        &[
            (Error, "@immune = ['rot', 'rot']", "`monsters.toad.script.immune[1]` repeats"),
            (Error, "@immune = ['poison']", "did you mean `venom`?"),
            (Error, "@target = 3", "must be one of \"random\", \"lowest_hp\""),
            (Error, "@last_stand = { line = 'croak' }", "unknown line `croak`"),
            (Error, "@enrage = { when = { round = 3, allies_down = 1 } }", "`round` and nothing else"),
            (Error, "@phases = [{}]", "needs `moves`"),
            (Error, "@phases = [{ when = { round = 2 }, moves = [{ attack = 0 }] }]", "on the first phase"),
            (
                Error,
                &format!("@phases = [{{ moves = [{{ attack = 0 }}] }}{}]", ", { when.round = 2 }".repeat(8)),
                "phases: 9",
            ),
        ],
    );
    check("battle.toml", TOAD, &[(Warning, "@[monsters.toad.script]", "does nothing")]);
    check(
        "battle.toml",
        &format!("{TOAD}{OPENING}"),
        &[
            (Error, "@wehn = { round = 2 }", "did you mean `when`?"),
            (Error, "@when = { hp_below_pct = 100 }", "from 1 to 99"),
            (Error, "@when = { round = 0 }", "from 1 to 65535"),
            (Error, "@when = { allies_down = 17 }", "from 1 to 16"),
            (Error, "when.round = 2\n@[[monsters.toad.script.phases]]\nwhen = {}", "phases[2]` needs a `when`"),
            (
                Error,
                "when.hp_below_pct = 40\n[[monsters.toad.script.phases]]\n@when.hp_below_pct = 40",
                "not below the 40",
            ),
        ],
    );
    check(
        "battle.toml",
        &format!("{TOAD}{OPENING}when.round = 2\n"),
        &[
            (Error, "@heal_pct = 0", "from 1 to 100"),
            (Error, "@summon = ['toad', 'toad', 'toad', 'toad', 'toad']", "at most 4"),
            (Error, "@flash = { color = [0, 0, 0] }", "is black"),
            (Error, "@flash = { color = [1, 0, 256] }", "nothing over 255"),
            (Error, "@tint = { color = [1, 0, 0], frames = 601 }", "from 0 to 600"),
            (Error, "@sound = { kind = 'sfx', id = 0x100 }", "0x200 to 0x2FF"),
            (Error, &format!("@moves = [{}]", "{ attack = 0 },".repeat(13)), "too many moves"),
            (Error, "@moves = [{ attack = 0, spell = 1 }]", "`monsters.toad.script.phases[1].moves[0]` has both"),
            (Error, "@moves = [{ weight = 1 }]", "neither"),
            (Error, "@moves = [{ atack = 0, hits = 2 }]", "did you mean `attack`?"),
            (Error, "@moves = [{ spell = 0 }]", "from 1 to 255"),
            (Error, "@moves = [{ attack = 0, hits = 9 }]", "from 1 to 8"),
            (Error, "@moves = [{ attack = 0, weight = 0 }]", "weight` is 0"),
            (Error, "@moves = [{ spell = 1, hits = 2 }]", "needs `attack`"),
            (Error, "@moves = [{ attack = 0, ignore_mp = true }]", "needs `spell`"),
        ],
    );
}

#[test]
fn progression() {
    check(
        "progression.toml",
        "",
        &[
            (Error, "@xp_mul = 0", "above 0"),
            (Error, "@gold_mul = nan", "cannot be NaN"),
            (Error, "@xp_curve = { kind = 'scaled' }", "needs `mul`"),
            (Error, "@xp_curve = { kind = 'scaled', mul = '2' }", "quoted"),
            (Error, "@xp_curve = { kind = 'explicit', levels = [1, 2] }", "has 2 totals"),
            (
                Error,
                "[xp_curve]\nkind = 'banded'\nbands = [{ from_level = 9, mul = 1 },\n@{ from_level = 9, mul = 2 }]",
                "rise",
            ),
            (Error, "[enemy_scaling]\n@per_level = -0.1", "0 or more"),
            (Error, "[enemy_scaling]\nper_level = 0\n@max_mul = 0.5", "1 or more"),
            (Error, "[[level_rewards]]\nitems = []\n@level = 1", "from 2 to 99"),
            (Error, "[[level_rewards]]\nitems = []\nlevel = 2\n@character = 4", "from 0 to 3"),
        ],
    );
}

#[test]
fn arts_and_spells() {
    let hop = "[arts.hop]\ncharacter = 'noa'\nname = 'Hop'\n";
    check(
        "arts.toml",
        &format!("{hop}commands = 'u-u, d'\n"),
        &[
            (Error, "@segments = []", "too few segments"),
            (Error, "@segments = [{ art = 0x20, power = ['U13'] }]", "as in \"U22\""),
            (Error, "@segments = [{ art = 0x20, beats = [4, 4] }]", "rise"),
            (Warning, "@segments = [{ art = 0x20, power = ['l12', 0x1F], beats = [4] }]", "unequal length"),
        ],
    );
    let hop = format!("{hop}segments = [{{ art = 0x20 }}]\n");
    check("arts.toml", &hop, &[(Error, "@commands = 'UX'", "'X', which is not"), (Error, "@commands = 'U'", "2 to 9")]);
    check("arts.toml", "@", &[(Warning, &hop, "can never be performed")]);
    check(
        "arts.toml",
        &format!("{hop}commands = 'UUD'\n"),
        &[
            (Error, "@ap = 101", "from 0 to 100"),
            (Error, "@damage_pct = 401", "from 1 to 400"),
            (Error, "@element = 7", "from 0 to 6"),
            (Error, "@rider = { status = 'numb', chance = 0 }", "from 1 to 100"),
            (Error, "@learn = { capture = 'toad' }", "spells only"),
            (Error, "@learn = { requires = { bosses_unbeaten = ['kong'] } }", "did you mean `king`?"),
            (Warning, "@learn = { requires = { bosses = ['king'] } }", "repeatable boss `king`"),
            (Warning, "@learn = { requires = { flag = ['wet'] } }", "ignored / did you mean `flags`?"),
            (Error, &format!("{}@commands = 'u u d'", hop.replace("hop", "skip")), "repeats a combo of Noa's"),
            (
                Error,
                "[chains.a]\ncharacter = 'gala'\narts = [0x20]\n@finisher = 'hop'",
                "of Noa's in a chain of Gala's",
            ),
            (Error, "[chains.a]\ncharacter = 'noa'\n@arts = []\nfinisher = 'hop'", "too few links"),
        ],
    );
    check(
        "spells.toml",
        "[spells.mire]\nname = 'Mire'\n",
        &[
            (Error, "learn.level = 2\n@base = 0x80", "from 0x81 to 0xA0"),
            (Error, "learn.level = 2\nbase = 0x81\n@power = 501", "from 1 to 500"),
            (Error, "base = 0x81\n@learn.capture = 'newt'", "unknown monster `newt`"),
            (Warning, "learn.level = 2\nbase = 0x81\n@growth = 113", "1004% at magic level 9"),
        ],
    );
}

#[test]
fn items_and_dialog() {
    check(
        "items.toml",
        "[items.wart]\neffect = { kind = 'cure_all' }\n",
        &[
            (Error, "@name = 'An Exceedingly Long Wart'", "24 characters long"),
            (Warning, "@name = 'Crème'", "'è', which the game's font lacks"),
            (Error, "name = 'Wart'\n@price = 10000000", "to 9999999"),
            (Error, "name = 'Wart'\nfield = false\n@battle = false", "nowhere to be used"),
            (Error, "name = 'Wart'\nattack = 4\n@kind = 'armour'", "did you mean `armor`?"),
            (Warning, "name = 'Wart'\n@attack = 4", "not gear"),
            (Warning, "name = 'Wart'\nprice = 4\n@sell = 5", "above `price`"),
        ],
    );
    check(
        "items.toml",
        "[items.wart]\nname = 'Wart'\n",
        &[
            (Error, "@effect = { kind = 'heal_hp' }", "restores nothing"),
            (Error, "@effect = { kind = 'revive', percent = 0 }", "from 1 to 100"),
            (Error, "@effect = { kind = 'damage', amount = '9' }", "quoted"),
            (Error, "[items.wart.effect]\nkind = 'damage'\n@amuont = 9", "did you mean `amount`?"),
            (Error, "kind = 'boots'\nicon = { kind = 'item', id = 1 }\n@speed = -256", "from -255 to 255"),
            (Error, "kind = 'boots'\nicon = { kind = 'item', id = 1 }\n@set = 'damp'", "unknown set `damp`"),
        ],
    );
    check(
        "dialog.toml",
        "[lines.boss_enraged]\n",
        &[
            (Error, "@text = ''", "is blank"),
            (Error, "@text = 'Oh {no}'", "bad markup at `{no}`"),
            (Warning, &format!("@text = '{}'", "o".repeat(41)), "a banner of 41 characters"),
            (Warning, "text = 'Oh'\n@speeker = 'Toad'", "did you mean `speaker`?"),
            (Error, "text = 'Oh'\n@choices = [{ label = 'A' }]", "too few choices"),
            (
                Error,
                "text = 'Oh'\n@choices = [{ label = 'A' }, { label = 'B', battle = 'pond', boss = 'king' }]",
                "keep one",
            ),
        ],
    );
}
