//! An expression that is evaluated among the variables of a call.

use mlua::chunk::ChunkMode;
use mlua::{Lua, MultiValue, Table, Value as LuaValue};

use crate::script::api::failure::{self, EXTERNAL_CHUNK};
use crate::script::api::raw_api::Call;
use crate::script::api::state::VmState;
use crate::script::syntax::{self, Code, SourceError};

/// The words after which a bracket or a quote begins an operand, and not the arguments of a call.
const OPERATOR_WORDS: [&str; 7] = ["and", "or", "not", "if", "then", "elseif", "else"];

/// A chunk that takes the values of `names` as its arguments.
pub(super) fn compile(expression: &str, names: &[&str]) -> Result<Code, SourceError> {
    let parameters = if names.is_empty() { String::new() } else { format!("local {} = ... ", names.join(", ")) };
    syntax::compile(&format!("{parameters}return {expression}\n"), Default::default())
}

/// Whether `expression` may call a function, which is the one way for an expression to write. In doubt, `true`.
pub(super) fn may_call(expression: &str) -> bool {
    // Long strings, comments, templates and escapes could hide a call from the simple reading below.
    if ["[[", "[=", "--", "`", "\\"].iter().any(|mark| expression.contains(mark)) {
        return true;
    }
    let mut open_quote = None;
    for (offset, character) in expression.char_indices() {
        if open_quote == Some(character) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(character, '(' | '{' | '"' | '\'') {
            if ends_in_operand(expression[..offset].trim_end()) {
                return true;
            }
            if matches!(character, '"' | '\'') {
                open_quote = Some(character);
            }
        }
    }
    false
}

fn ends_in_operand(text: &str) -> bool {
    let before_word = text.trim_end_matches(|character: char| character.is_alphanumeric() || character == '_');
    match &text[before_word.len()..] {
        "" => text.ends_with([')', ']']) || text.ends_with(">>"),
        word => !OPERATOR_WORDS.contains(&word),
    }
}

/// The values of `expression` at the line that `call` has reached, or the text of its error.
pub(super) fn evaluate(lua: &Lua, state: &VmState, expression: &str, call: &Call) -> Result<MultiValue, String> {
    let names: Vec<&str> = call.variables.iter().map(|(name, _)| name.as_str()).collect();
    let code = compile(expression, &names).map_err(|error| error.message)?;
    let run = || {
        let chunk = lua.load(code.bytecode.as_slice()).set_mode(ChunkMode::Binary);
        let chunk = chunk.set_name(format!("={EXTERNAL_CHUNK}expression")).set_environment(strict_globals(lua, call)?);
        let values: MultiValue = call.variables.iter().map(|(_, value)| value.clone()).collect();
        chunk.call(values)
    };
    // The expression has limits of its own, and uses up none of the fight's.
    let fights_usage = state.meter.restart();
    let result = run();
    state.meter.restart();
    state.meter.resume(fights_usage);
    result.map_err(|error| failure::fault(&state.program.library, &error).to_string())
}

/// The globals of the call's file. An unknown name is an error, because nil would pass for the value of a local.
fn strict_globals(lua: &Lua, call: &Call) -> mlua::Result<Table> {
    let file_globals = call.function.environment().ok_or_else(|| mlua::Error::runtime("the file has no globals"))?;
    let read = lua.create_function(move |_, (_, name): (Table, String)| match file_globals.get(name.as_str())? {
        LuaValue::Nil => Err(mlua::Error::runtime(format!(
            "`{name}` is not in scope as this line begins; of the outer locals, a function has only those that it uses"
        ))),
        value => Ok(value),
    })?;
    let globals = lua.create_table()?;
    globals.set_metatable(Some(lua.create_table_from([("__index", read)])?))?;
    Ok(globals)
}
