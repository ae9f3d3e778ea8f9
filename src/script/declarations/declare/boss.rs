//! `monster` blocks: merging them, and checking their phases into the plan that `lua/boss/` plays.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::moves::{Contents, ListContext};
use super::node::Node;
use super::{Block, Owner, hook_names, interest_of, with_hook};
use crate::battle::{Fields, Hook, Quantity, Template};
use crate::pack::schema::{Flash, Music, Sound, Tint};
use crate::pack::{Severity, boss_rules, limits};
use crate::script::declarations::edits::Edits;
use crate::script::declarations::files::Role;
use crate::script::declarations::program::{Audience, Boss, Effect, PhaseRule, Program};
use crate::script::declarations::signatures::ACTOR_HOOKS;
use crate::script::declarations::values;

/// In `immune`, whatever kills outright.
const DEATH: &str = "death";
const DATA_KEYS: [&str; 7] = ["phases", "enrage", "target", "immune", "last_stand", "timeline", INTENDED_LEVEL];
/// The one key that plays no part in a fight.
const INTENDED_LEVEL: &str = "intended_level";
const PHASE_KEYS: [&str; 12] =
    ["name", "when", "line", "moves", "target", "heal_pct", "summon", "flash", "tint", "music", "sound", "on_enter"];
const FLASH_FRAMES: u16 = 30;
const TINT_FRAMES: u16 = 40;

#[derive(Default)]
struct Draft<'a> {
    boss: Boss,
    data: BTreeMap<&'static str, Node<'a>>,
}

/// The blocks read so far, by monster.
#[derive(Default)]
pub(super) struct Drafts<'a>(BTreeMap<Template, Draft<'a>>);

impl<'a> Drafts<'a> {
    pub(super) fn add(&mut self, program: &mut Program, block: &Block<'a>) -> Option<()> {
        let body = &block.body;
        body.record(&hook_names(&ACTOR_HOOKS).chain(DATA_KEYS).collect::<Vec<_>>())?;
        let template = block.name.or_refuse(program.find_monster(block.name.value, Some(body.pack())))?;
        let key = program.key_of(template).to_owned();
        let owner = Owner { name: &key, template: Some(template), ruleset: program.ruleset_of(template) };
        let draft = self.0.entry(template).or_default();
        draft.boss.listeners.extend(program.read_listeners(body, &ACTOR_HOOKS, Audience::Everyone, owner));
        for (name, node) in DATA_KEYS.into_iter().filter_map(|name| Some((name, body.get(name)?))) {
            let is_written = |earlier: &Node| body.report.library.units[earlier.unit].role != Role::Generated;
            if let Some(earlier) = draft.data.insert(name, node.clone()).filter(is_written) {
                body.report.duplicate(earlier.spot, node.spot, &format!("`{name}` of `{key}`"));
            }
        }
        Some(())
    }

    pub(super) fn finish(self, program: &mut Program) {
        for (template, draft) in self.0 {
            let key = program.key_of(template).to_owned();
            let owner = Owner { name: &key, template: Some(template), ruleset: program.ruleset_of(template) };
            let mut planner = Planner { program, owner, template, boss: draft.boss, contents: Contents::default() };
            planner.plan(&draft.data);
            let boss = planner.boss;
            program.bosses.insert(template, boss);
        }
    }
}

pub(super) struct Planner<'p> {
    pub(super) program: &'p mut Program,
    pub(super) owner: Owner<'p>,
    pub(super) template: Template,
    boss: Boss,
    pub(super) contents: Contents,
}

/// A cue as the TOML format reads it, so that both accept the same.
pub(super) fn read_cue<T: DeserializeOwned + Serialize>(node: &Node, key: &str) -> Option<(String, Fields)> {
    let cue = serde_json::from_value::<T>(node.plain()?).and_then(serde_json::to_value);
    match node.or_refuse(cue.map_err(|error| format!("`{}`: {error}", node.key())))? {
        Value::Object(fields) => Some((key.to_owned(), fields)),
        _ => None,
    }
}

impl Planner<'_> {
    fn plan(&mut self, data: &BTreeMap<&str, Node>) {
        let fallback = data.get("target").and_then(|target| self.read_target(target));
        let phases = data.get("phases").map(Node::items).unwrap_or_default();
        check_thresholds(&phases);
        let (planned, rules): (Vec<Value>, Vec<_>) = (1..)
            .zip(&phases)
            .filter_map(|(number, phase)| self.read_phase(phase, Some(number), fallback.as_ref()))
            .collect();
        let enrage = data.get("enrage").and_then(|enrage| self.read_phase(enrage, None, fallback.as_ref()));
        let (enrage, enrage_rule) = enrage.unzip();
        // By phase, from 0: the place of the next that has a rule.
        let mut upcoming = vec![None; rules.len() + 1];
        for (place, rule) in rules.iter().enumerate().rev() {
            upcoming[place] = rule.map_or(upcoming[place + 1], |_| Some(place));
        }
        let timeline = data.get("timeline").and_then(|timeline| self.program.read_callback(timeline, self.owner));
        let last_stand = data.get("last_stand").filter(|node| *node.value != false).and_then(|node| {
            node.record(&["line"])?;
            Some(json!({ "line": self.read_line(node, "line") }))
        });
        let immune = data.get("immune").map(Node::items).unwrap_or_default();
        let immune: Fields = immune
            .iter()
            .filter_map(|node| {
                node.text().filter(|name| {
                    *name == DEATH || node.or_refuse(self.program.find_status_of(self.owner.ruleset, name)).is_some()
                })
            })
            .map(|name| (name.to_owned(), true.into()))
            .collect();

        if let Some(first) = DATA_KEYS.iter().filter(|key| **key != INTENDED_LEVEL).find_map(|key| data.get(key)) {
            let node = Node { path: Vec::new(), ..first.clone() };
            let name = format!("phases and moves of {}", self.owner.name);
            self.boss.library = Some(self.program.add_callback(&node, name, self.owner));
        }
        let boss = &mut self.boss;
        boss.intended_level = data.get(INTENDED_LEVEL).and_then(|node| node.whole(limits::LEVELS)).map(|it| it as u8);
        boss.next_rules = upcoming.iter().map(|next| rules[(*next)?]).collect();
        boss.enrage_rule = enrage_rule.flatten();
        boss.has_phases = !planned.is_empty() || enrage.is_some();
        boss.has_on_turn = interest_of(&boss.listeners).contains(Hook::OnTurn);
        boss.has_timeline = timeline.is_some();
        boss.has_turns = boss.has_phases || boss.has_timeline;
        boss.has_immunities = !immune.is_empty();
        boss.resists_death = immune.contains_key(DEATH);
        boss.has_last_stand = last_stand.is_some();
        boss.interest = [
            (Hook::BeforeRound, boss.has_phases),
            (Hook::OnTurn, boss.has_turns),
            (Hook::BeforeStatus, boss.has_immunities),
            (Hook::OnLethal, boss.has_last_stand),
        ]
        .into_iter()
        .fold(interest_of(&boss.listeners), |interest, (hook, wanted)| with_hook(interest, hook, wanted));
        boss.plan = json!({
            "phases": planned, "enrage": enrage, "immune": immune, "last_stand": last_stand,
            "timeline": timeline.map(|callback| callback.0),
            "upcoming": Value::from_iter(upcoming.iter().map(|next| or_false(next.map(|place| place + 1)))),
        });
    }

    /// A phase, or with no `number` the enrage, and its rule.
    fn read_phase(
        &mut self,
        node: &Node,
        number: Option<usize>,
        fallback: Option<&super::moves::Target>,
    ) -> Option<(Value, Option<PhaseRule>)> {
        let vocabulary = self.program.vocabulary(self.owner.ruleset).clone();
        let stats: Vec<&str> = Quantity::names(&vocabulary).chain(["element", "targetable"]).collect();
        node.record(&[&PHASE_KEYS[..], &stats].concat())?;
        let name = node.get("name").and_then(|name| name.text());
        if number.is_some() {
            if name.is_some() && self.boss.phases.iter().any(|(earlier, _)| earlier.as_deref() == name) {
                node.refuse::<()>(&format!("two phases are named `{}`", name.unwrap_or_default()));
            }
            self.boss.phases.push((name.map(str::to_owned), node.site()));
        }
        let mut edits = Edits::default();
        for stat in stats.iter().filter_map(|stat| node.get(stat)) {
            stat.or_refuse(edits.add(stat.key(), stat.value, &vocabulary));
        }
        let cues = read_cues(node);
        let summon: Vec<Template> =
            node.items_of("summon").iter().filter_map(|monster| self.read_summon(monster)).collect();
        self.boss.summons.extend(&summon);
        let list = ListContext {
            name: number.map_or_else(|| "enrage".to_owned(), |number| format!("phase {number}")),
            target: node.get("target").and_then(|target| self.read_target(&target)),
            fallback,
        };
        let rule = self.read_when(node, number);
        let planned = json!({
            "name": or_false(name),
            "when": or_false(rule.map(planned_rule)),
            "changes": or_false((!edits.is_empty()).then(|| self.program.add_effect(node, Effect::Edits(edits)))),
            "heal_pct": or_false(node.get("heal_pct").and_then(|percent| percent.whole(limits::HEAL_PCT))),
            "summon": summon.iter().map(|template| template.0).collect::<Vec<_>>(),
            "line": or_false(self.read_line(node, "line")),
            "cues": or_false((!cues.is_empty()).then(|| self.program.add_effect(node, Effect::Cues(cues)))),
            "on_enter": or_false(node.get("on_enter").and_then(|hook| Some(self.program.read_callback(&hook, self.owner)?.0))),
            "moves": self.read_moves(&node.items_of("moves"), &list),
        });
        Some((planned, rule))
    }

    fn read_when(&mut self, phase: &Node, number: Option<usize>) -> Option<PhaseRule> {
        let never = PhaseRule::NEVER;
        let when = match (phase.get("when"), number) {
            (None, Some(1)) => return Some(PhaseRule { round: 0, ..never }),
            (Some(when), Some(number)) if let Some(broken) = boss_rules::when(number - 1) => {
                when.violates(Severity::Error, broken);
                return None;
            }
            (None, _) => {
                return phase.refuse("this needs a `when`: a rule, a function, or `false` for `enter_phase` alone");
            }
            (Some(when), _) => when,
        };
        if *when.value == false {
            return None;
        } else if when.is_function() {
            return Some(PhaseRule { callback: Some(self.program.read_callback(&when, self.owner)?), ..never });
        }
        when.record(&["hp_below_pct", "round", "allies_down"])?;
        if when.keys()?.is_empty() {
            return when
                .refuse("an empty `when` never holds; write `false` for a phase that only `enter_phase` begins");
        }
        let hp_below_pct = when.get("hp_below_pct").and_then(|percent| percent.whole(limits::HP_BELOW_PCT));
        let round = when.get("round").and_then(|round| round.whole(limits::ROUND));
        let allies_down = when.get("allies_down").and_then(|count| count.whole(limits::ALLIES_DOWN));
        Some(PhaseRule {
            hp_below_pct: hp_below_pct.unwrap_or(never.hp_below_pct),
            round: round.map_or(never.round, |round| round as u32),
            allies_down: allies_down.map_or(never.allies_down, |count| count as u32),
            callback: None,
        })
    }

    fn read_summon(&mut self, node: &Node) -> Option<Template> {
        let template = node.or_refuse(self.program.find_monster(node.value, Some(node.pack())))?;
        if self.program.ruleset_of(template) != self.owner.ruleset {
            return node.refuse(&format!("`{}` belongs to another ruleset", self.program.key_of(template)));
        }
        Some(template)
    }

    pub(super) fn read_line(&mut self, parent: &Node, key: &str) -> Option<usize> {
        let node = parent.get(key)?;
        let text = node.or_refuse(values::line(node.report.library, Some(node.pack()), node.value))?;
        Some(self.program.add_effect(&node, Effect::Line(text)))
    }
}

fn check_thresholds(phases: &[Node]) {
    let written = phases.iter().skip(1).filter_map(|phase| phase.get("when")?.get("hp_below_pct"));
    let thresholds: Vec<_> = written.filter_map(|node| Some((node.value.as_f64()? as i64, node))).collect();
    boss_rules::rising_thresholds(&thresholds).for_each(|(broken, node, _)| node.violates(Severity::Warning, broken));
}

/// Luau is slower to find that a key is absent than that it is `false`.
fn or_false(value: Option<impl Into<Value>>) -> Value {
    value.map_or(false.into(), Into::into)
}

fn planned_rule(PhaseRule { hp_below_pct, round, allies_down, callback }: PhaseRule) -> Value {
    let callback = or_false(callback.map(|id| id.0));
    json!({ "hp_below_pct": hp_below_pct, "round": round, "allies_down": allies_down, "callback": callback })
}

fn read_cues(phase: &Node) -> Vec<(String, Fields)> {
    let timed = |key: &str, cue: fn(&Node, &str) -> Option<(String, Fields)>, range, default: u16| {
        let node = phase.get(key)?;
        let frames = node.get("frames").map_or(Some(default.into()), |frames| frames.whole(range))?;
        let (kind, mut fields) = cue(&node, key)?;
        fields.insert("frames".into(), frames.into());
        Some((kind, fields))
    };
    let mut tint = timed("tint", read_cue::<Tint>, limits::TINT_FRAMES, TINT_FRAMES);
    if let Some((_, fields)) = &mut tint {
        fields.entry("mode").or_insert("add".into());
    }
    if let Some(color) = phase.get("flash").and_then(|flash| flash.get("color"))
        && let Some(broken) = serde_json::from_value(color.value.clone()).ok().and_then(boss_rules::flash_color)
    {
        color.violates(Severity::Warning, broken);
    }
    let music = phase.get("music").and_then(|node| read_cue::<Music>(&node, "music"));
    let sound = phase.get("sound").and_then(|node| read_cue::<Sound>(&node, "sound"));
    [timed("flash", read_cue::<Flash>, limits::FLASH_FRAMES, FLASH_FRAMES), tint, music, sound]
        .into_iter()
        .flatten()
        .collect()
}
