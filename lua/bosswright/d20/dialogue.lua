-- A dialogue tree. While one is open the clock stands still, and every turn is the leader's.

local audit = require "bosswright/d20/audit"
local formations = require "bosswright/d20/formations"
local record = require "bosswright/d20/record"

local dialogue = {}

---@class D20Choice
---@field say string Names it in the order `{ say = ... }`.
---@field text string
---@field next string? The node that follows. With none, the dialogue ends.
---@field flags table<string, boolean|number|string>? Set when it is chosen.

---@class D20Node
---@field speaker string
---@field text string
---@field choices D20Choice[]? With none, the one reply is `continue`, which ends the dialogue.

local NODE_KEYS = { speaker = "string", text = "string", choices = "table?" }
local CHOICE_KEYS = { say = "string", text = "string", next = "string?", flags = "table?" }
---@type D20Choice
local CONTINUE = { say = "continue", text = "Continue." }

---@param tree table<string, D20Node>
---@param name string
local function check_node(tree, name)
  local place, seen = "the dialogue's node `" .. tostring(name) .. "`", {}
  audit.keys(tree[name], NODE_KEYS, place)
  for number, choice in pairs(tree[name].choices or {}) do
    local where = "choice " .. tostring(number) .. " of " .. place
    if type(number) ~= "number" then
      error("the `choices` of " .. place .. " must be a list", 0)
    end
    audit.keys(choice, CHOICE_KEYS, where)
    audit.flags(choice.flags or {}, "the `flags` of " .. where)
    if seen[choice.say] then
      error(where .. " repeats `" .. choice.say .. "`", 0)
    elseif choice.next and not tree[choice.next] then
      error(where .. " leads to `" .. choice.next .. "`, which is no node", 0)
    end
    seen[choice.say] = true
  end
end

-- Opens `tree` at its node `start`, before anyone's next turn.
---@param battle Battle
---@param tree table<string, D20Node>
function dialogue.open(battle, tree)
  if type(tree) ~= "table" or not tree.start then
    error("a dialogue is a table of nodes, one of them named `start`", 0)
  elseif battle.state.open_dialogue then
    error("a dialogue is open already", 0)
  end
  for name in pairs(tree) do
    check_node(tree, name)
  end
  battle.state.open_dialogue = { tree = tree, node = "start", taken = {} }
end

-- The choices on offer. Each can be taken once, so that a tree with a loop still ends.
---@param open table
---@return D20Choice[]
local function offered(open)
  local choices = {}
  for _, choice in ipairs(open.tree[open.node].choices or {}) do
    choices[#choices + 1] = not open.taken[open.node .. " " .. choice.say] and choice or nil
  end
  return choices[1] and choices or { CONTINUE }
end

---@param battle Battle
local function close(battle)
  battle.state.open_dialogue = nil
  battle:emit("dialogue_end")
end

-- Shows the node, and gives the hero who must reply. One who did something else has ended the dialogue, and spent a
-- turn.
---@param battle Battle
---@return Actor?
function dialogue.ask(battle)
  local open = battle.state.open_dialogue
  local hero = open.asked
  if hero then
    hero.state.pending_replies = nil
    hero.state.ready_at = math.max(hero.state.ready_at or 0, battle.time + hero.cadence)
    return close(battle)
  end
  local node, replies, choices = open.tree[open.node], {}, {}
  for place, choice in ipairs(offered(open)) do
    replies[place], choices[place] = choice.say, { say = choice.say, text = choice.text }
  end
  hero = formations.leader(battle)
  open.asked, hero.state.pending_replies = hero, replies
  battle:emit("dialogue", { speaker = node.speaker, text = node.text, choices = choices })
  return hero
end

---@param hero Actor
---@param battle Battle
---@param say string One of its `state.pending_replies`.
function dialogue.reply(hero, battle, say)
  local open = battle.state.open_dialogue
  open.asked, hero.state.pending_replies = nil, nil
  for _, choice in ipairs(offered(open)) do
    if choice.say == say then
      open.taken[open.node .. " " .. say], open.node = true, choice.next
      record.set_flags(battle, choice.flags)
      break
    end
  end
  if not open.node then
    close(battle)
  end
end

return dialogue
