---@meta host
-- What Rust lends to `runtime/` and `boss/`. Packs cannot reach it.

---@class Host
--- In every VM, for the standard library:
---@field running Running
---@field math table<string, function> Replacements that give the same bits on every machine.
---@field random fun(low?: number, high?: number): number
---@field print fun(text: string)
---@field charge fun(steps: number)
---@field check_allocation fun(bytes: number) Stops the fight if that much memory is past the limit.
---@field caught fun(failure: any): any The value that `pcall` gives. The error of a limit is raised again.
---@field unknown fun(noun: string, written: any, candidates: string[]): string The refusal of an unknown name.
---@field tracks_creation boolean? Whether `creation_rank` knows the order of objects.
---@field creation_rank fun(object: any): number? Lower for a table, function or coroutine that was made earlier.
---@field least_key fun(subject: table): number|string|nil, integer The first number or text among the keys, and their count.
---@field handle_rank fun(handle: any): integer Lower for an actor that arrived earlier.
---@field long_text_bytes fun(list: any[]): integer The size of the long strings in a list.
---@field track_metatable fun(metatable: table)
---@field journal JournalHost
---@field max_hook_depth integer
--- In every VM, to run files:
---@field is_loading_packs boolean Whether this VM runs the files at load, to see what they declare.
---@field pack_count integer
---@field callback_count integer
---@field modules table<integer, table<any, integer|string>> By pack and name: a unit, or for a Lua library a refusal.
---@field files table<integer, { pack: integer }> By unit.
---@field chunks table<integer, { code: function, may_inline: boolean }> By unit.
---@field instantiate fun(code: function, globals: table, may_inline: boolean): function A copy with those globals.
---@field unset_globals fun(pack: integer, known: table): table<string, table<string, string|true>>
---@field callback_address fun(id: integer): integer, any[] The callback's unit, and its path among the declarations.
---@field param fun(name: string, default: number): number
---@field storage fun(pack: integer): table A new table of what the pack's `storage` held as the fight began.
---@field profile_enter fun(id: integer) Tells the profiler that a callback begins.
---@field profile_leave fun()
--- In a fight's VM, for handles and hits:
---@field BATTLE Battle
---@field actor_fields table<string, fun(actor: Actor): any>
---@field actor_methods table<string, function>
---@field battle_fields table<string, fun(battle: Battle): any>
---@field battle_methods table<string, function>
---@field plain_actor_fields string[] The names of the fields that `index_function` reads by itself.
---@field plain_battle_fields string[]
---@field index_function fun(...: table|function): function The `__index` of handles, from tables of their members.
---@field handle_name fun(handle: any): string
---@field initial_state fun(handle: any): table
---@field initial_data fun(actor: Actor): table
---@field hit_kinds string[]
---@field hit_fields string[]
---@field elements string[]
---@field original_action fun(action_id: integer): AimedAction The host's own table, which no script may be given.
--- In a fight's VM, for `boss/`:
---@field template fun(actor: Actor): integer
---@field plans table<integer, Plan|false> By template.
---@field begin_phase fun(actor: Actor, phase: integer, name: string|false, moves?: integer)
---@field begin_enrage fun(actor: Actor, moves?: integer)
---@field apply_phase_changes fun(actor: Actor, effect: integer, phase: integer?) `phase` is `nil` for the enrage.
---@field explain_phase_heal fun(actor: Actor, phase: integer?)
---@field apply_effect fun(actor: Actor, effect: integer)
---@field summon_now fun(template: integer)
---@field summon_after_turn fun(summoner: Actor, template: integer)
---@field say_or_stock fun(actor: Actor, line: any, stock_key: string) Shows `line` or, if that is nil, a stock banner.
---@field propose fun(actor: Actor, action: any) Gives the action that a timeline is about to pause on.
---@field require_writable fun(method: string) Refuses `method` in a read-only call.
--- In the console's VM:
---@field request fun(operation: string, fight: integer, ...: any): ...any
---@field owner_of fun(handle: any): integer, string The handle's fight and id. The battle's id is empty.

---@class JournalHost
---@field new_barriers fun(on_table: function, on_variable: function): function, function Gives `__write` and `__assign`.
---@field set_level fun(level: integer) Sets the level of the barriers, and of the objects that this thread makes.
---@field level_of fun(object: any): integer? Nil unless `object` is a table, a function or a coroutine.
---@field copy_table fun(original: table): table A copy with the same layout and metatable.
---@field restore_tables fun(copies: table<table, table>) Makes each key what its value is, and empties `copies`.
---@field set_variable fun(read: function, value: any) Sets the variable that `read` captures.
---@field raw_metatable fun(subject: table): table? The metatable, even if `__metatable` hides it.

---@class Running
---@field callback integer The callback that Lua has called and that is in progress, or 0.
---@field unit integer|false The file whose top level is running.

---@param level integer
---@param options string
---@return any ...
function debug.info(level, options) end

---@type Host
local host

return host
