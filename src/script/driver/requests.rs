//! The requests through which the console's Lua reaches a fight. `lua/runtime/remote.lua` makes them.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use mlua::{LightUserData, Lua, MultiValue, Value as LuaValue};
use serde_json::{Value, json};

use crate::script::api::bind::Binder;
use crate::script::api::export::{Exporter, Strictness};
use crate::script::api::state::VmState;
use crate::script::declarations::files::lua_files;
use crate::script::sandbox::data::{self, ACTOR_KEY};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::{handle, handle_number};
use crate::script::sandbox::kept;
use crate::script::sandbox::limits::price;

const FUNCTION_ADVICE: &str = ". A fight's history keeps only data: put the function in scripts/ and reload";

/// Answers the console's requests.
pub(crate) trait Driver {
    /// Fights are numbered by the driver. An error is raised in Lua at the line that asked.
    fn request(&self, operation: &str, fight: usize, arguments: &[Value]) -> Result<Vec<Value>, String>;
}

struct Requests {
    driver: Rc<dyn Driver>,
    /// The fight and the actor's id that each handle stands for, from handle 1 on. The battle's id is empty.
    owners: RefCell<IndexSet<(usize, String)>>,
}

pub(super) fn bind(host: &Binder, driver: Rc<dyn Driver>) -> mlua::Result<()> {
    let requests = Rc::new(Requests { driver, owners: RefCell::default() });
    let for_owners = Rc::clone(&requests);
    host.add("owner_of", move |_, _, handle| Ok(for_owners.owner_of(handle).ok_or("no such actor")?))?;
    host.add("request", move |lua, state, (operation, fight, arguments): (String, usize, MultiValue)| {
        requests.send(lua, state, &operation, fight, &arguments)
    })
}

impl Requests {
    fn owner_of(&self, handle: LightUserData) -> Option<(usize, String)> {
        let index = handle_number(handle).checked_sub(1)?;
        self.owners.borrow().get_index(index).cloned()
    }

    fn handle_for(&self, fight: usize, id: &str) -> LightUserData {
        let (index, _) = self.owners.borrow_mut().insert_full((fight, id.to_owned()));
        handle(index + 1)
    }

    fn send(
        &self,
        lua: &Lua,
        state: &VmState,
        operation: &str,
        fight: usize,
        arguments: &MultiValue,
    ) -> BindResult<MultiValue> {
        let plays = matches!(operation, "start" | "play");
        if state.meter.charge(if plays { price::PLAY_REQUEST } else { price::REQUEST }) {
            state.check_limits(lua)?;
        }
        let mut exported = self.export_arguments(state, operation, arguments)?;
        if operation == "start"
            && let (Some(options), Some(exported_options)) = (arguments.get(1), exported.get_mut(1))
        {
            export_kept_data(lua, state, options, exported_options)?;
        }

        // A fight has its own time limit, and a test's time begins again with each fight that the test starts.
        let request = || self.driver.request(operation, fight, &exported);
        let results = if plays { state.meter.stopwatch.untimed(request)? } else { request()? };
        if operation == "start" {
            state.meter.stopwatch.reset();
        }

        let find_handle = |id: &str| Some(self.handle_for(fight, id));
        let mut imported = MultiValue::new();
        for result in results {
            if operation == "storage" {
                imported.push_back(kept::import(lua, result, "storage", &find_handle)?);
            } else {
                imported.push_back(data::import(lua, &result, &find_handle)?);
            }
        }
        Ok(imported)
    }

    fn export_arguments(&self, state: &VmState, operation: &str, arguments: &MultiValue) -> BindResult<Vec<Value>> {
        let name_handle = |handle| self.owner_of(handle).map(|(_, id)| json!({ ACTOR_KEY: id }));
        let export = |argument: &LuaValue, name: &str| {
            let exporter = Exporter::new(state, Strictness::Plain).naming_handles(&name_handle);
            exporter.function_advice(FUNCTION_ADVICE).export(argument, name)
        };
        let mut exported = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let value = match export(argument, "") {
                Ok(value) => value,
                // Finding the parameter's name is slow, so the name is found only to word a refusal.
                Err(_) => export(argument, parameter_name(operation, &exported))?,
            };
            exported.push(value);
        }
        Ok(exported)
    }
}

/// Exports the `storage` and the heroes' `data` in the options of `start` again, as a fight would keep them.
fn export_kept_data(lua: &Lua, state: &VmState, options: &LuaValue, exported_options: &mut Value) -> BindResult {
    for path in kept::paths_in_start_options(exported_options) {
        if let Some(table) = kept::table_at(lua, options, &path)?
            && let Some(exported) = kept::part_at(exported_options, &path)
        {
            let exporter = Exporter::new(state, Strictness::Plain).keeping_identity();
            *exported = exporter.export(&LuaValue::Table(table), &data::written_path("options", &path))?;
        }
    }
    Ok(())
}

/// The name of the parameter that follows the `earlier` arguments of a request, as the editor stubs give it.
fn parameter_name(operation: &str, earlier: &[Value]) -> &'static str {
    let (function, index) = match (operation, earlier) {
        ("invoke", [receiver, Value::String(method), given @ ..]) => {
            let class = if receiver[ACTOR_KEY] == "" { "Battle" } else { "Actor" };
            (format!("{class}:{method}"), given.len())
        }
        ("start", _) => ("start".to_owned(), earlier.len()),
        _ => (format!("Fight:{operation}"), earlier.len()),
    };
    let name = stubbed_parameters(&function).and_then(|parameters| parameters.split(", ").nth(index));
    match name {
        None | Some("" | "...") => "argument",
        Some(name) => name,
    }
}

/// What stands between the brackets of a function's stub in `lua/types/`.
fn stubbed_parameters(function: &str) -> Option<&'static str> {
    let opening = format!("\nfunction {function}(");
    lua_files("types").into_iter().find_map(|(_, text)| {
        let (_, after_opening) = text.split_once(&opening)?;
        let (parameters, _) = after_opening.split_once(')')?;
        Some(parameters)
    })
}
