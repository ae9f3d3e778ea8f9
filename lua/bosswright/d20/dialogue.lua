-- A dialogue tree. While one is open the clock stands still, and every turn is the leader's.

local audit = require "bosswright/d20/audit"
local formations = require "bosswright/d20/formations"
local record = require "bosswright/d20/record"

local dialogue = {}

---@class D20Choice
---@field say string Names the choice in the order `{ say = ... }`.
---@field text string
---@field next string? The node that follows. With none, the dialogue ends.
---@field flags table<string, boolean|number|string>? Set when the choice is taken.

---@class D20Node
---@field speaker string
---@field text string
---@field choices D20Choice[]? With none, the one reply is `continue`, which ends the dialogue.

-- Kept as the fight's `state.open_dialogue`.
---@class D20OpenDialogue
---@field tree table<string, D20Node>
---@field node string? The name of the current node.
---@field taken table<string, boolean> The choices so far, each as "NODE SAY".
---@field asked Actor? The hero who has been shown the node, and has not replied.

local NODE_KEYS = { speaker = "string", text = "string", choices = "table?" }
local CHOICE_KEYS = { say = "string", text = "string", next = "string?", flags = "table?" }
---@type D20Choice
local CONTINUE = { say = "continue", text = "Continue." }

---@param tree table<string, D20Node>
---@param name string
local function check_node(tree, name)
  local node_label = "the dialogue's node `" .. tostring(name) .. "`"
  audit.keys(tree[name], NODE_KEYS, node_label)
  local seen = {}
  for number, choice in pairs(tree[name].choices or {}) do
    local choice_label = "choice " .. tostring(number) .. " of " .. node_label
    if type(number) ~= "number" then
      error("the `choices` of " .. node_label .. " must be a list", 0)
    end
    audit.keys(choice, CHOICE_KEYS, choice_label)
    audit.flags(choice.flags or {}, "the `flags` of " .. choice_label)
    if seen[choice.say] then
      error(choice_label .. " repeats `" .. choice.say .. "`", 0)
    elseif choice.next and not tree[choice.next] then
      error(choice_label .. " leads to `" .. choice.next .. "`, which is no node", 0)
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
---@param open D20OpenDialogue
---@return D20Choice[]
local function offered(open)
  local choices = {}
  for _, choice in ipairs(open.tree[open.node].choices or {}) do
    if not open.taken[open.node .. " " .. choice.say] then
      choices[#choices + 1] = choice
    end
  end
  if #choices == 0 then
    return { CONTINUE }
  end
  return choices
end

---@param battle Battle
local function close(battle)
  battle.state.open_dialogue = nil
  battle:emit("dialogue_end")
end

-- Shows the current node, and returns the hero who must reply. If the hero who was last asked did something else, the
-- dialogue ends instead, and that hero has spent a turn.
---@param battle Battle
---@return Actor?
function dialogue.ask(battle)
  local open = battle.state.open_dialogue
  if open.asked then
    local state = open.asked.state
    state.pending_replies = nil
    state.ready_at = math.max(state.ready_at or 0, battle.time + open.asked.cadence)
    close(battle)
    return nil
  end

  local replies = {}
  local shown_choices = {}
  for index, choice in ipairs(offered(open)) do
    replies[index] = choice.say
    shown_choices[index] = { say = choice.say, text = choice.text }
  end
  local leader = formations.leader(battle)
  open.asked = leader
  leader.state.pending_replies = replies
  local node = open.tree[open.node]
  battle:emit("dialogue", { speaker = node.speaker, text = node.text, choices = shown_choices })
  return leader
end

-- Takes a choice, and moves on to its `next` node.
---@param hero Actor
---@param battle Battle
---@param say string One of the hero's `state.pending_replies`.
function dialogue.reply(hero, battle, say)
  local open = battle.state.open_dialogue
  open.asked = nil
  hero.state.pending_replies = nil
  for _, choice in ipairs(offered(open)) do
    if choice.say == say then
      open.taken[open.node .. " " .. say] = true
      open.node = choice.next
      record.set_flags(battle, choice.flags)
      break
    end
  end
  if not open.node then
    close(battle)
  end
end

return dialogue
