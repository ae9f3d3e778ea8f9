-- Captain Malakor as the source plays him: a talk, and then a swing, his answer 0.6 s later, and 1.2 s to the next.
-- The places are stand-ins.

local d20 = require "bosswright/d20"

local EXCHANGE = 1800
local MALAKOR = "Captain Malakor"

creature "malakor_classic" {
  ruleset = "d20", name = MALAKOR, hp = 48, ac = 14, attack_bonus = 5, damage_min = 2, damage_max = 6,
  cadence = EXCHANGE, x = 530, y = 540,
  state = { type = "humanoid", ready_at = 600 },
}

-- The source publishes only that the talk ends on a node with no choices, so the words and their flags are stand-ins.
local SHOWDOWN = {
  start = {
    speaker = MALAKOR, text = "The keep is closed to the living. State your business.",
    choices = {
      { say = "defy", text = "You are my business.", next = "fight", flags = { malakor_met = true } },
      { say = "ask", text = "What became of your garrison?", next = "garrison", flags = { malakor_met = true } },
    },
  },
  garrison = {
    speaker = MALAKOR, text = "They swore to hold these walls for ever. I saw to it that they could.",
    choices = {
      { say = "condemn", text = "Then I will release them.", next = "fight" },
      { say = "plead", text = "Let them rest, and go free.", next = "fight", flags = { malakor_offered_mercy = true } },
    },
  },
  fight = { speaker = MALAKOR, text = "There is room in the ranks for you." },
}

monster "malakor_classic" {
  -- A party that comes back after a defeat has heard it all.
  on_arrive = function(_, battle)
    if not d20.record(battle).flags.malakor_met then
      d20.dialogue(battle, SHOWDOWN)
    end
  end,
}

fight "malakor_classic" {
  ruleset = "d20", name = "Malakor: the duel",
  party = {
    {
      creature = "vance", attack_bonus = 8, damage_min = 18, damage_max = 26, cadence = EXCHANGE,
      state = { spells = {}, potions = 0 },
    },
  },
  monsters = { "malakor_classic" },
  state = { victory_flags = { malakor_slain = true, quest_stage = 5 } },
}
