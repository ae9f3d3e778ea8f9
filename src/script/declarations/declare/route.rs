//! `route` blocks: the stops of a chapter, in order.

use super::Block;
use super::callbacks::Owner;
use super::node::Node;
use crate::pack::limits::{LEVELS, MAX_ROUTE_STEPS};
use crate::script::declarations::program::{Program, Written, WrittenErrand, WrittenRoute, WrittenStop};
use crate::text;

const MAX_STOPS: usize = 1000;
const MAX_BOUGHT: i64 = 9999;

/// The key that says what a stop is, and the other keys that such a stop may have beside `name`.
const ERRANDS: [(&str, &[&str]); 7] = [
    ("walk", &["steps"]),
    ("fight", &["policy"]),
    ("rest", &[]),
    ("buy", &[]),
    ("join", &["level"]),
    ("leave", &[]),
    ("run", &[]),
];

pub(super) fn read_route(program: &mut Program, block: &Block, key: &str) -> Option<()> {
    let body = &block.body;
    body.record(&["level", "party", "stops"])?;
    let level = read_level(body);
    let party = body.get("party").and_then(|party| Some(party.written(party.plain()?)));
    let list = body.need("stops")?;
    let nodes = list.items();
    if nodes.len() > MAX_STOPS {
        return list.refuse(&format!("past the limit of {MAX_STOPS} stops"));
    }
    let mut stops = Vec::new();
    for node in &nodes {
        stops.extend(read_stop(program, node, key));
    }
    let pack = program.library.pack_id(Some(body.pack())).map(str::to_owned);
    program.routes.push(WrittenRoute { key: key.to_owned(), place: body.place(), pack, level, party, stops });
    Some(())
}

fn read_level(table: &Node) -> Option<u8> {
    table.whole_at("level", LEVELS).map(|level| level as u8)
}

fn read_stop(program: &mut Program, stop: &Node, route_key: &str) -> Option<Written<WrittenStop>> {
    let (errand_key, other_keys) = find_errand(stop)?;
    stop.record(&[&[errand_key, "name"], other_keys].concat())?;
    let subject = stop.get(errand_key)?;
    let errand = match errand_key {
        "walk" => {
            let steps = stop.need("steps")?.whole(1..=MAX_ROUTE_STEPS)?.unsigned_abs();
            WrittenErrand::Walk { scene: subject.text()?.to_owned(), steps }
        }
        "fight" => {
            let policy = stop.text_at("policy").map(str::to_owned);
            WrittenErrand::Fight { fight: subject.text()?.to_owned(), policy }
        }
        "rest" if subject.value == true => WrittenErrand::Rest,
        "rest" => return subject.refuse("write `rest = true`"),
        "buy" => WrittenErrand::Buy(read_shopping_list(&subject)?),
        "join" => WrittenErrand::Join { hero: subject.text()?.to_owned(), level: read_level(stop) },
        "leave" => WrittenErrand::Leave(subject.text()?.to_owned()),
        _ => WrittenErrand::Run(program.read_callback(&subject, Owner::named(&format!("route {route_key}")))?),
    };
    Some(subject.written(WrittenStop { name: stop.text_at("name").map(str::to_owned), errand }))
}

fn find_errand(stop: &Node) -> Option<(&'static str, &'static [&'static str])> {
    let keys = stop.keys()?;
    let found: Vec<_> = ERRANDS.into_iter().filter(|(errand, _)| keys.contains(errand)).collect();
    let errand_keys = ERRANDS.map(|(errand, _)| errand);
    match found[..] {
        [only] => Some(only),
        [(first, _), (second, _), ..] => {
            stop.refuse(&format!("a stop does one thing; make `{first}` and `{second}` two stops"))
        }
        [] => match keys.iter().find(|key| text::nearest(key, errand_keys).is_some()) {
            Some(misspelt) => stop.refuse(&text::unknown("stop", misspelt, errand_keys)),
            None => stop.refuse(&format!("a stop needs one of: {}", errand_keys.join(", "))),
        },
    }
}

fn read_shopping_list(list: &Node) -> Option<Vec<Written<(String, i64)>>> {
    if !list.is_record() {
        return list.expected("a table of counts, as in `{ potion = 5 }`");
    }
    let mut wanted = Vec::new();
    for (name, count) in list.entries()? {
        wanted.push(count.written((name.to_owned(), count.whole(0..=MAX_BOUGHT)?)));
    }
    Some(wanted)
}
