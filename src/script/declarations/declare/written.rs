//! Keeps a block as it was declared, once it has been checked.

use super::Block;
use super::node::Node;
use crate::script::declarations::program::{Declared, Program, Written, WrittenBlock};
use crate::script::sandbox::data;

pub(super) fn keep(program: &mut Program, block: &Block) {
    let Block { kind, name, body, game_part } = block;
    let is_part_of_a_game = *kind == "creature" || (game_part.is_some() && *kind != "ruleset");
    if body.is_generated() || is_part_of_a_game {
        return;
    }
    let monster = if *kind == "monster" { program.find_monster(name.value, Some(body.pack())).ok() } else { None };
    let keeps_keys = *kind == "hooks" || monster.is_some();
    program.written_blocks.push(WrittenBlock {
        kind: (*kind).to_owned(),
        pack: program.library.pack_id(Some(body.pack())).map(str::to_owned),
        place: body.place(),
        monster,
        keys: if keeps_keys { keys_of(body) } else { Vec::new() },
    });
}

fn keys_of(record: &Node) -> Vec<(String, Written<Declared>)> {
    let entries = if record.is_record() { record.entries() } else { None };
    entries.into_iter().flatten().map(|(key, node)| (key.to_owned(), declared(&node))).collect()
}

fn declared(node: &Node) -> Written<Declared> {
    node.written(if node.is_function() {
        Declared::Function
    } else if data::list(node.value).is_some() {
        Declared::List(node.items().iter().map(declared).collect())
    } else if node.is_record() {
        Declared::Record(keys_of(node))
    } else {
        Declared::Plain(node.value.clone())
    })
}
