-- Undoes what a fight or a look has written, so that the files need run only once in a VM.
--
-- A fight is a scope, and so is each look within it. The compiler puts a barrier before every write:
--
--     count += 1        -->  count += __assign(function() return count end, 1)
--     skill.mp = 50     -->  __write(skill).mp = 50
--
-- Each scope has a level, and each table and captured variable has the level of the scope that made it. A barrier calls
-- this file only for an object of a lower level than the scope in progress. The scope then keeps a copy of the object,
-- which it puts back as it ends. What the scope made itself is then out of reach.

local host = require "host"

local copy_table = host.journal.copy_table
local get_variable = host.journal.get_variable
local level_of = host.journal.level_of
local restore_tables = host.journal.restore_tables
local set_level = host.journal.set_level
local set_variable = host.journal.set_variable

local journal = {}

-- The levels. A look that is not the player's has `FIRST_LOOK` plus the number of calls around it.
local LOADING = 0
local FIGHT = 1
local PLAYER = 2
local FIRST_LOOK = 3

-- What becomes of a look's writes: `Writes` in `src/script/hooks/scripts.rs`.
local UNDONE = 1
local REFUSED = 2
local NOTED = 3

local RUNTIME_PREFIX = string.match(debug.info(1, "s"), "^[^/]*/")
local KEPT_REFUSAL = "attempt to modify a readonly table: this code may only look at `state`, `data` and `storage`; "
  .. "change them in a hook"
local CAN_USE_REFUSAL = "`can_use` may only look, so it cannot change a variable or a table that it did not make; "
  .. "make the change in another hook, such as `on_action`"
local ITERATOR_REFUSAL = "a coroutine or an iterator cannot be shared between the fight and code that may only look; "
  .. "make one where it is used"

---@class SavedVariable
---@field read fun(): any
---@field value any

---@class Scope
---@field level integer
---@field outer Scope?
---@field writes integer
---@field copies table<table, table> Each written table as the scope found it.
---@field variables table<any, SavedVariable> By the variable's address.
---@field has_saved boolean
---@field kept_tables table<table, true>? What `state`, `data` and `storage` hold, once a look has needed to know.

-- By level. Each is used again and again.
---@type table<integer, Scope>
local scopes = {}
for level = LOADING, FIRST_LOOK + host.max_hook_depth do
  scopes[level] = { level = level, writes = UNDONE, copies = {}, variables = {}, has_saved = false }
end
local current = scopes[LOADING]

-- What the player wrote in place of the fight's value. A note is dropped once the fight has changed that value.
---@class Note
---@field fights any
---@field players any
---@field read (fun(): any)? Set for a variable.

---@type table<table, table<any, Note>>
local table_notes = {}
---@type table<any, Note>
local variable_notes = {}

-- By coroutine or iterator that loading made, the level of the scope that has advanced it. It cannot be put back.
---@type table<thread|function, integer>
local advanced_by = {}

-- The tables whose values are the `state`, `data` and `storage` of the fight.
---@type table[]
journal.kept_roots = {}

-- Lets the scope in progress undo a write to `subject`, and refuses nothing. It is for the runtime's own tables.
---@param subject table
function journal.save(subject)
  if current.level > LOADING and not current.copies[subject] then
    current.has_saved = true
    current.copies[subject] = copy_table(subject)
  end
end

---@param address any
---@param read fun(): any
local function save_variable(address, read)
  if not current.variables[address] then
    current.has_saved = true
    current.variables[address] = { read = read, value = get_variable(read) }
  end
end

-- The walk has no early end, or its number of steps would show the order of addresses.
---@return table<table, true>
local function find_kept_tables()
  local found = {}
  local unvisited = table.clone(journal.kept_roots)
  while #unvisited > 0 do
    for _, value in next, table.remove(unvisited) do
      if type(value) == "table" and not found[value] and level_of(value) == FIGHT then
        found[value] = true
        table.insert(unvisited, value)
      end
    end
  end
  return found
end

-- Whether a `bosswright/` module is making the write. Its caches are no fault of the `can_use` that called it.
---@return boolean
local function is_written_by_standard_module()
  for stack_level = 2, math.huge do
    local chunk = debug.info(stack_level, "s")
    if not chunk then
      break
    elseif chunk ~= "[C]" and string.sub(chunk, 1, #RUNTIME_PREFIX) ~= RUNTIME_PREFIX then
      return string.find(chunk, "^[^/]*/bosswright/") ~= nil
    end
  end
  return false
end

local function refuse_in_can_use()
  if current.writes == REFUSED and not is_written_by_standard_module() then
    error(CAN_USE_REFUSAL, 0)
  end
end

---@param subject table
local function before_table_write(subject)
  local scope = current
  if scope.copies[subject] and scope.writes ~= REFUSED then
    return
  end
  if scope.level > FIGHT and level_of(subject) == FIGHT then
    scope.kept_tables = scope.kept_tables or find_kept_tables()
    if scope.kept_tables[subject] then
      error(KEPT_REFUSAL, 0)
    end
  end
  refuse_in_can_use()
  journal.save(subject)
end

---@param address any
---@param read fun(): any
local function before_variable_write(address, read)
  refuse_in_can_use()
  save_variable(address, read)
end

journal.write, journal.assign = host.journal.new_barriers(before_table_write, before_variable_write)

-- The barrier for a coroutine or an iterator that is about to move on.
---@param subject any
function journal.advance(subject)
  local level = current.level
  local made_at = level_of(subject)
  if not made_at or made_at >= level then
    return
  end
  if made_at > LOADING or level > PLAYER or (advanced_by[subject] or level) ~= level then
    error(ITERATOR_REFUSAL, 0)
  end
  advanced_by[subject] = level
end

-- Gives `make(argument)` as if the fight had made it, even in a look.
---@param make fun(argument: any): table
---@param argument any
---@return table
function journal.make_for_fight(make, argument)
  if current.level == FIGHT then
    return make(argument)
  end
  current.kept_tables = nil
  set_level(FIGHT)
  local ok, made = pcall(make, argument)
  set_level(current.level)
  if not ok then
    error(made, 0)
  end
  return made
end

-- What the player has changed in one table.
---@param players table
---@param fights table
---@return table<any, Note>
local function differences(players, fights)
  local notes = {}
  for key, value in next, players do
    local fights_value = rawget(fights, key)
    if not rawequal(value, fights_value) then
      notes[key] = { fights = fights_value, players = value }
    end
  end
  for key, value in next, fights do
    if rawget(players, key) == nil then
      notes[key] = { fights = value }
    end
  end
  return notes
end

---@param scope Scope
local function take_notes(scope)
  for subject, copy in next, scope.copies do
    table_notes[subject] = differences(subject, copy)
  end
  for address, saved in next, scope.variables do
    variable_notes[address] = { read = saved.read, fights = saved.value, players = get_variable(saved.read) }
  end
end

local function apply_notes()
  for subject, notes in next, table_notes do
    if not table.isfrozen(subject) then
      journal.save(subject)
      for key, note in next, notes do
        if rawequal(rawget(subject, key), note.fights) then
          rawset(subject, key, note.players)
        end
      end
    end
  end
  for address, note in next, variable_notes do
    local read = note.read --[[@as fun(): any]]
    if rawequal(get_variable(read), note.fights) then
      save_variable(address, read)
      set_variable(read, note.players)
    else
      variable_notes[address] = nil
    end
  end
end

---@param level integer
---@param writes integer
local function begin_scope(level, writes)
  local scope = scopes[level]
  scope.outer = current
  scope.writes = writes
  scope.kept_tables = nil
  current = scope
  set_level(level)
end

-- Ends every scope of `level` or above. A limit may stop this at any step, and the next call then finishes the work.
---@param level integer
local function end_scopes(level)
  while current.level >= level do
    local scope = current
    if scope.has_saved then
      restore_tables(scope.copies)
      for _, saved in next, scope.variables do
        set_variable(saved.read, saved.value)
      end
      table.clear(scope.variables)
      scope.has_saved = false
    end
    current = scope.outer --[[@as Scope]]
  end
  set_level(current.level)
end

function journal.begin_fight()
  begin_scope(FIGHT, UNDONE)
end

-- Undoes the fight. Gives whether everything is as loading left it.
---@return boolean
function journal.end_fight()
  end_scopes(FIGHT)
  table.clear(table_notes)
  table.clear(variable_notes)
  local is_restored = next(advanced_by) == nil
  table.clear(advanced_by)
  return is_restored
end

-- Only a look with no call around it can be the player's, or a hook would learn of the player's notes.
---@param depth integer How many calls from the kernel are in progress.
---@param writes integer
function journal.begin_look(depth, writes)
  if depth == 0 and writes == NOTED then
    begin_scope(PLAYER, NOTED)
    apply_notes()
  else
    begin_scope(FIRST_LOOK + depth, writes)
  end
end

---@param depth integer As it was given to `begin_look`.
function journal.end_look(depth)
  if depth > 0 then
    end_scopes(FIRST_LOOK + depth)
    return
  end
  if current.level == PLAYER and current.has_saved then
    take_notes(current)
  end
  end_scopes(PLAYER)
end

return journal
