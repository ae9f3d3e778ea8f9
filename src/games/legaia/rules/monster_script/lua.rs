//! The table's lines as Lua: whole for `eject`, and one at a time for `:why`.

use super::{Line, Step, Target, Test, lines_of, size};
use crate::games::legaia::rules::content::Content;

const ANY_HERO: &str = "turn.party[battle:roll(#turn.party) + 1]";
const PARTY_HAS_MP: &str = "\
local function party_has_mp(turn)
  for _, hero in ipairs(turn.party) do
    if hero.hp > 0 and hero.mp > 0 then return true end
  end
  return false
end

";

/// A `monster` block for `name` that plays as the retail `monster`'s script does, if it has one.
pub(crate) fn as_lua(content: &Content, monster: u8, name: &str) -> Option<String> {
    if lines_of(monster).count() == 0 {
        return None;
    }
    let mut helpers = "";
    let mut body = Vec::new();
    for (number, (line, place)) in (1..).zip(lines_of(monster)) {
        body.push(format!("-- Line {number}"));
        if line.tests.contains(&Test::PartyHasMp) {
            helpers = PARTY_HAS_MP;
        }
        if line.tests.contains(&Test::DrawHero) {
            body.push(format!("local hero = {ANY_HERO}"));
        }
        let mut steps: Vec<String> = line.steps.iter().map(|step| statement(content, *step)).collect();
        if !matches!(line.steps.last(), Some(Step::Cast(..) | Step::CastByPhase(_) | Step::Attack(_) | Step::Pass)) {
            steps.push("return nil".to_owned());
        }
        match condition(line, place) {
            None => body.extend(steps),
            Some(condition) => {
                body.push(format!("if {condition} then"));
                body.extend(steps.iter().map(|step| format!("  {step}")));
                body.push("end".to_owned());
            }
        }
    }
    Some(format!(
        "-- The script of retail monster {monster}. Where it returns nothing, the retail AI's choice stands.\n\
         {helpers}monster {name:?} {{\n  on_choice = function(self, battle, turn)\n    {}\n  end,\n}}",
        body.join("\n    ")
    ))
}

/// Names line `number` of a monster's script, with its tests.
pub(crate) fn cite(monster: u8, number: usize) -> String {
    let tests = lines_of(monster).nth(number - 1).and_then(|(line, place)| condition(line, place));
    format!("line {number} of retail monster {monster}'s script decides: {}", tests.as_deref().unwrap_or("always"))
}

/// A line's tests as one Lua expression. `None` if the line always applies.
fn condition(line: &Line, place: usize) -> Option<String> {
    let tests: Vec<String> = line.tests.iter().filter_map(|test| expression(*test, place)).collect();
    if tests.is_empty() { None } else { Some(tests.join(" and ")) }
}

fn expression(test: Test, place: usize) -> Option<String> {
    Some(match test {
        Test::DrawHero => return None,
        Test::Zero(sizes) => format!("battle:roll({}) == 0", size(sizes, place)),
        Test::NotZero(sizes) => format!("battle:roll({}) ~= 0", size(sizes, place)),
        Test::Under(size, bound) => format!("battle:roll({size}) < {bound}"),
        Test::HeroWaits => "turn.waiting[hero.id]".into(),
        Test::HeroCanMove => r#"not (hero:has_status("stone") or hero:has_status("numb"))"#.into(),
        Test::PartyHasMp => "party_has_mp(turn)".into(),
        Test::Mp(least) => format!("self.mp >= {least}"),
        Test::Ap(least) => format!("self.ap >= {least}"),
        Test::HpShare(divisor) => format!("self.hp * {divisor} <= self.max_hp"),
        Test::Calm => r#"not self:has_status("confuse")"#.into(),
        Test::Confused => r#"self:has_status("confuse")"#.into(),
        Test::Round(round) => format!("battle.round == {round}"),
        Test::OddRound => "battle.round % 2 == 1".into(),
        Test::EvenRound => "battle.round % 2 == 0".into(),
        Test::ThirdRound => "battle.round % 3 == 0".into(),
        Test::SeatsNot(seats) => format!("#turn.monsters ~= {seats}"),
        Test::ChoseAttack => r#"turn.choice == "attack""#.into(),
        Test::ChoseSpell => r#"turn.choice == "spell""#.into(),
        Test::Latched => "turn.latch".into(),
        Test::Unlatched => "not turn.latch".into(),
        Test::InPhase => "turn.phase ~= 0".into(),
        Test::NoPhase => "turn.phase == 0".into(),
        Test::Charged => "turn.charged".into(),
        Test::NoLoot => "not turn.loot".into(),
        Test::NoShield => "not turn.shield".into(),
    })
}

fn statement(content: &Content, step: Step) -> String {
    let action = |what: String, target| match target {
        Target::Party | Target::Kept => format!("return {{ {what} }}"),
        Target::Itself => format!("return {{ {what}, target = self }}"),
        Target::FirstMonster => format!("return {{ {what}, target = turn.monsters[1] }}"),
        Target::Random => format!("return {{ {what}, target = {ANY_HERO} }}"),
        Target::Drawn => format!("return {{ {what}, target = hero }}"),
    };
    match step {
        Step::SetLatch => "turn.latch = true".into(),
        Step::SetCharged => "turn.charged = true".into(),
        Step::SetPhase(phase) => format!("turn.phase = {phase}"),
        Step::LowerPhase => "turn.phase = turn.phase - 1".into(),
        Step::SetAp(ap) => format!("self:set {{ ap = {ap} }}"),
        Step::OneSwing => "turn.one_swing = true".into(),
        Step::Cast(spell, target) => action(format!("spell = {:?}", content.spells.spelling(spell)), target),
        Step::CastByPhase(first) => action(format!("spell = {first:#04X} + turn.phase"), Target::Party),
        Step::Attack(target) => action("attack = true".into(), target),
        Step::Pass => "return { wait = true }".into(),
    }
}
