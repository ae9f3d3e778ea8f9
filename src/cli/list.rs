//! `bosswright list`

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::flags::PackFlags;
use super::table::{column_width, padded};
use super::terminal::{BOLD, DIM, Done, PLAIN, Terminal};
use crate::battle::Template;
use crate::compile::LineupKind;
use crate::game::World;
use crate::retail::{ArtKind, Label, Status, Who};
use crate::text::counted;

/// List what the loaded packs define, or for `retail` what the catalog holds
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright list ember\n  bosswright list retail scenes")]
pub(super) struct List {
    #[command(flatten)]
    pack: PackFlags,
    /// Only things of this kind
    kind: Option<Kind>,
    /// Print JSON, one thing a line
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    #[value(name = "bosses", alias = "boss")]
    Boss,
    #[value(name = "formations", alias = "formation")]
    Formation,
    #[value(name = "fights", alias = "fight")]
    Fight,
    #[value(name = "creatures", alias = "creature")]
    Creature,
    #[value(name = "monsters", alias = "monster")]
    Monster,
    #[value(name = "items", alias = "item")]
    Item,
    #[value(name = "spells", alias = "spell")]
    Spell,
    #[value(name = "arts", alias = "art")]
    Art,
    #[value(name = "heroes", alias = "hero")]
    Hero,
    #[value(name = "scenes", alias = "scene")]
    Scene,
    #[value(name = "params", alias = "param")]
    Param,
    #[value(name = "policies", alias = "policy")]
    Policy,
    #[value(name = "statuses", alias = "status")]
    Status,
    #[value(name = "moves", alias = "move")]
    Move,
}

/// Where a thing is to be found in the game.
#[derive(Clone, Copy)]
pub(super) enum Thing {
    Lineup(usize),
    Fight(usize),
    Creature,
    Monster(Template),
    Item(u16),
    Spell(u16),
    Art(Who, u8),
    Hero(Who),
    Scene,
    Param,
    /// There is no more to it than its name.
    Word,
}

#[derive(Serialize)]
pub(super) struct Row {
    pub(super) kind: Kind,
    /// As the command line takes it.
    pub(super) key: String,
    pub(super) name: String,
    /// The retail number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) id: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) pack: Option<String>,
    about: String,
    #[serde(skip)]
    pub(super) thing: Thing,
    #[serde(skip)]
    pub(super) is_retail: bool,
}

impl Row {
    fn new(kind: Kind, thing: Thing, key: &str, name: &str, about: impl Into<String>) -> Row {
        let (key, name, about) = (key.to_owned(), name.to_owned(), about.into());
        Row { kind, key, name, id: None, pack: None, about, thing, is_retail: false }
    }

    fn labelled(world: &World, kind: Kind, thing: Thing, (id, label): (u16, &Label), about: String) -> Row {
        let key = if label.pack == world.main { label.key.clone() } else { label.qualified() };
        let (is_retail, row) = (label.pack.is_none(), Row::new(kind, thing, &key, &label.name, about));
        Row { id: is_retail.then_some(id), pack: label.pack.clone(), is_retail, ..row }
    }
}

/// How a unit variant is spelt in files.
pub(super) fn word(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|word| word.as_str().map(str::to_owned)).unwrap_or_default()
}

/// Everything of one kind, retail's too.
pub(super) fn rows(world: &World, kind: Kind) -> Vec<Row> {
    let (content, program) = (&world.content, &world.program);
    let labelled = |thing, label: (u16, &Label), about| Row::labelled(world, kind, thing, label, about);
    match kind {
        Kind::Boss | Kind::Formation => {
            let wanted = if kind == Kind::Boss { LineupKind::Boss } else { LineupKind::Formation };
            let lineups = world.lineups.iter().enumerate().filter(|(_, lineup)| lineup.kind == wanted);
            Vec::from_iter(lineups.map(|(place, lineup)| {
                let label = Label { pack: lineup.pack.clone(), key: lineup.key.clone(), name: lineup.label.clone() };
                let (level, once) = (lineup.suited_level(content), if lineup.once { ", once" } else { "" });
                let about = format!("{}, suits level {level}{once}", counted(lineup.waves.len(), "wave"));
                labelled(Thing::Lineup(place), (0, &label), about)
            }))
        }
        Kind::Fight => Vec::from_iter(program.fights.iter().enumerate().map(|(place, fight)| {
            Row::new(kind, Thing::Fight(place), &fight.key, &fight.name, program.ruleset_name(fight.ruleset))
        })),
        Kind::Creature => Vec::from_iter(program.declared_creatures().map(|creature| {
            Row::new(kind, Thing::Creature, &creature.key, &creature.name, program.ruleset_name(creature.ruleset))
        })),
        Kind::Monster => Vec::from_iter(content.monsters().map(|(template, monster)| {
            let scripted = if program.boss(template).is_some() { ", scripted" } else { "" };
            let about = format!("{} HP, {}{scripted}", monster.stats.hp, monster.element.name());
            labelled(Thing::Monster(template), (monster.base.into(), &monster.label), about)
        })),
        Kind::Item => Vec::from_iter(
            content.items.iter().map(|(id, item)| labelled(Thing::Item(id), (id, &item.label), word(item.kind))),
        ),
        Kind::Spell => Vec::from_iter(content.spells.iter().map(|(id, spell)| {
            labelled(Thing::Spell(id), (id, &spell.label), format!("{} MP, {}", spell.mp, word(spell.target)))
        })),
        Kind::Art => Vec::from_iter(Who::ALL.into_iter().flat_map(|who| {
            content.arts[who].arts().filter(|art| art.kind != ArtKind::Segment).map(move |art| {
                let about = format!("{} {}", who.name(), art.arrows).trim_end().to_owned();
                labelled(Thing::Art(who, art.token), (art.token.into(), &art.label), about)
            })
        })),
        Kind::Hero => Vec::from_iter(Who::ALL.map(|who| {
            let record = &content.catalog.heroes[who];
            Row { is_retail: true, ..Row::new(kind, Thing::Hero(who), who.name(), &record.name, record.element.name()) }
        })),
        Kind::Scene => Vec::from_iter(world.scene_names().map(|scene| {
            let (table, record) = (world.encounters.get(scene), content.catalog.scenes.get(scene));
            let steps = table.and_then(|table| table.steps).or(record.map(|record| record.steps));
            let about = steps.map(|[fewest, most]| format!("a fight every {fewest} to {most} steps"));
            let place = record.map_or("", |record| &record.place);
            let row = Row::new(kind, Thing::Scene, scene, place, about.unwrap_or_default());
            Row { pack: table.map(|table| table.pack.clone()), is_retail: table.is_none(), ..row }
        })),
        Kind::Param => Vec::from_iter(program.params.iter().map(|(name, value)| {
            Row::new(kind, Thing::Param, name, "", value.map(|value| value.to_string()).unwrap_or_default())
        })),
        Kind::Move => Vec::from_iter(program.move_names.iter().map(|name| Row::new(kind, Thing::Word, name, "", ""))),
        Kind::Policy | Kind::Status => {
            let (retail, names): (&[&str], Vec<&str>) = match kind {
                Kind::Policy => (&["auto"], ["auto"].into_iter().chain(program.policy_names()).collect()),
                _ => (Status::NAMES, program.status_names().collect()),
            };
            let row = |name| Row { is_retail: retail.contains(&name), ..Row::new(kind, Thing::Word, name, "", "") };
            names.into_iter().map(row).collect()
        }
    }
}

impl List {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        let mut is_empty = true;
        for kind in Kind::value_variants().iter().filter(|kind| self.kind.is_none_or(|wanted| wanted == **kind)) {
            let mut rows = rows(game.world(), *kind);
            rows.retain(|row| !row.is_retail || game.world().main.is_none());
            is_empty &= rows.is_empty();
            if self.json {
                rows.iter().try_for_each(|row| terminal.json(row))?;
            } else if let (Some(heading), false) = (kind.to_possible_value(), rows.is_empty()) {
                terminal.styled(BOLD, heading.get_name())?;
                print_table(&rows, terminal)?;
            }
        }
        if is_empty {
            terminal.note("note: nothing to list; `bosswright list retail` lists the game's own");
        }
        Ok(())
    }
}

fn print_table(rows: &[Row], terminal: &mut Terminal) -> Done {
    let (keys, names) = (column_width(rows.iter().map(|row| &row.key)), column_width(rows.iter().map(|row| &row.name)));
    rows.iter().try_for_each(|row| {
        let id = row.id.map(|id| format!("{id:>3}  ")).unwrap_or_default();
        let start = format!("  {id}{}  {}  ", padded(&row.key, keys), padded(&row.name, names));
        terminal.spans(&[(PLAIN, if row.about.is_empty() { start.trim_end() } else { &start }), (DIM, &row.about)])
    })
}
