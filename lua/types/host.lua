---@meta host
-- What Rust lends to `runtime/` and `boss/`. Packs cannot reach it.

---@class Host
---@field BATTLE Battle
---@field running Running
---@field math table<string, function> Replacements that give the same bits on every machine.
---@field actor_fields table<string, fun(actor: Actor): any>
---@field actor_methods table<string, function>
---@field battle_fields table<string, fun(battle: Battle): any>
---@field battle_methods table<string, function>
---@field hit_kinds string[]
---@field hit_fields string[]
---@field elements string[]
---@field plain_fields string[][] The fields that `index_function` reads itself: an actor's, and the battle's.
---@field pack_count integer
---@field is_indexing boolean Whether this VM runs the files at load, to see what they declare.
---@field callback_count integer
---@field charge fun(steps: number)
---@field reserve fun(bytes: number) Stops the fight if that much memory is past the limit.
---@field caught fun(failure: any): any The value that `pcall` shows; a passed limit is raised again.
---@field unknown fun(noun: string, written: any, candidates: string[]): string
---@field tracks_creation boolean? Whether `creation_rank` knows the order of objects.
---@field creation_rank fun(object: any): number? Lower for a table, function or coroutine that was made earlier.
---@field long_text_bytes fun(list: any[]): integer The size of the long strings in a list.
---@field track_metatable fun(metatable: table)
---@field rank fun(handle: any): integer
---@field handle_name fun(handle: any): string
---@field print fun(text: string)
---@field random fun(low?: number, high?: number): number
---@field param fun(name: string, default: number): number
---@field modules table<integer, table<any, integer|string>> By pack and name: a unit, or for a Lua library a refusal.
---@field files table<integer, { pack: integer, may_declare: boolean, name: string? }> By unit.
---@field unset_globals fun(pack: integer, known: table): table<string, table<string, string|true>>
---@field chunks table<integer, { code: function, may_inline: boolean }> By unit.
---@field instantiate fun(code: function, globals: table, may_inline: boolean): function
---@field callback fun(id: integer): integer, any[] Its unit, and its path among the unit's declarations.
---@field storage fun(pack: integer): table
---@field initial_state fun(handle: any): table
---@field initial_data fun(actor: Actor): table
---@field find_actors fun(side: integer?, alive: boolean?): Actor[]
---@field sole_lister fun(actor: Actor): integer? The ruleset's `orders`, unless something else has a say in them.
---@field describe_order fun(actor: Actor, verb: string, subject: string?): string, string, boolean, Actor[]?
---@field complete_orders fun(actor: Actor, orders: any): table[]
---@field index_function fun(...: table|function): function The `__index` of handles, from tables of their members.
---@field action fun(action_id: integer): AimedAction The original, which no script may be given.
---@field enter fun(id: integer) Tells the profiler that a callback begins.
---@field leave fun()
---@field template fun(actor: Actor): integer
---@field plans table<integer, Plan|false> By template.
---@field apply fun(actor: Actor, effect: integer)
---@field enrage fun(actor: Actor, moves?: integer)
---@field begin_phase fun(actor: Actor, phase: integer, name: string|false, moves?: integer)
---@field summon fun(template: integer)
---@field summon_later fun(summoner: Actor, template: integer)
---@field say fun(actor: Actor, line: any, stock: string)
---@field say_text fun(text: string): true? Nothing if it takes the full `say`.
---@field propose fun(actor: Actor, action: any)
---@field must_change fun(method: string)
---@field request fun(operation: string, fight: integer, ...: any): ...any
---@field whose fun(handle: any): integer, string Its fight and its id, which is empty for the battle.
---@field bind fun(chunk: function, globals: table): function

---@class Running
---@field callback integer The callback in progress, or 0.
---@field unit integer|false The file whose top level is running.
---@field has_traces boolean? Something other than the boss library has run since the last reset.

---@param level integer
---@param options string
---@return any ...
function debug.info(level, options) end

---@type Host
local host

return host
