//! The kinds of event: the manual, the schema, `battle:emit` and `fight:events` agree on them.

use std::collections::BTreeSet;

use bosswright::Setup;
use serde_json::Value;

use crate::support::{Pack, checkout, of_kind, play, run};

/// The kinds that the schema of the protocol describes.
fn kinds_in_schema() -> BTreeSet<String> {
    let schema: Value = serde_json::from_str(&run(&["serve", "--schema"]).ok().stdout).unwrap();
    let cases = schema["$defs"]["Event"]["allOf"].as_array().unwrap();
    cases.iter().map(|case| case["if"]["properties"]["event"]["const"].as_str().unwrap().to_owned()).collect()
}

/// The words of `text` that are in backquotes.
fn quoted_words(text: &str) -> BTreeSet<String> {
    text.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

fn manual() -> String {
    std::fs::read_to_string(checkout().join("docs/events.md")).unwrap()
}

#[test]
fn the_schema_has_every_kind_of_the_manual_and_no_other() {
    let mut in_manual = BTreeSet::from(["hud".to_owned()]);
    let manual = manual();
    let rows = manual.lines().filter(|line| line.starts_with("| `") && !line.starts_with("| `event`"));
    for row in rows {
        let first_cell = row.split('|').nth(1).unwrap();
        in_manual.extend(quoted_words(first_cell));
    }
    assert_eq!(kinds_in_schema(), in_manual);
}

#[test]
fn a_script_may_emit_exactly_the_kinds_that_the_manual_allows() {
    let kinds: Vec<String> = kinds_in_schema().iter().map(|kind| format!("{kind:?}")).collect();
    let script = r#"
        monster "dummy" { on_arrive = function(self, battle)
          for _, kind in ipairs { KINDS } do
            if pcall(battle.emit, battle, kind) then print(kind) end
          end
        end }
    "#;
    let pack = Pack::scripted(&script.replace("KINDS", &kinds.join(", ")));
    let events = play(&pack.game(), &Setup::new("dummy"), 1);
    let printed = of_kind(&events, "print");
    let emitted: BTreeSet<String> = printed.iter().map(|event| event["text"].as_str().unwrap().to_owned()).collect();

    let manual = manual();
    let allowed = manual.lines().find(|line| line.starts_with("- `stage`")).unwrap();
    assert_eq!(emitted, quoted_words(allowed));
}

#[test]
fn a_filter_is_checked_against_the_fields_of_its_kind() {
    let tests = r#"
        test("filters", function()
          local fight = start("dummy")
          local function refusal(filter)
            local is_accepted, message = pcall(fight.events, fight, filter)
            return is_accepted and "accepted" or string.match(tostring(message), "did you mean `(.-)`")
          end
          expect(refusal { event = "rename", nmae = "Ogre" }, "name")
          expect(refusal { event = "take", cuont = 1 }, "count")
          expect(refusal { event = "enrgae" }, "enrage")
          -- A script may give `take` a field of its own, and may have a kind that is spelt nearly as `flash` is.
          expect(refusal { event = "take", victim = "vahn" }, "accepted")
          expect(refusal { event = "slash" }, "accepted")
        end)
    "#;
    let ran = Pack::scripted("").file("tests/filters.lua", tests).run("test", &[]).ok();
    assert!(ran.stdout.contains("1 passed"), "{}", ran.stdout);
}
