-- A game with no luck in it, for classes, gear, the rarer effects and auto-play.

local jrpg = require "bosswright/jrpg"

local SURE = { hit = 100, eva = 0, crit = 0 }

jrpg.game "kit" {
  elements = { "physical", "fire", "ice" },
  variance = 0,
  defaults = SURE,
  party = { "cy", "di" },
  classes = {
    fighter = {
      hp = 300, atk = 10, wears = { "blade" }, growth = { hp = 10, atk = 1 }, skills = { triple = 1 },
      immune = { "blighted" },
    },
  },
  gear = {
    knife = { slot = "hand", type = "blade", stats = { atk = 1 } },
    brand = { name = "Fire Brand", slot = "hand", type = "blade", stats = { atk = 9 }, element = "fire" },
    wand = { slot = "hand", type = "rod" },
    ruby = { slot = "finger", rates = { fire = -1 } },
    cape = { slot = "back", rates = { fire = -1 } },
    mask = { slot = "head", rates = { fire = 0 } },
  },
  items = { bomb = { damage = 400 }, tea = { restore_mp = 20 } },
  skills = {
    triple = { hits = 3, damage = 10, inflict = { weakened = 100 } },
    bash = { inflict = { dazed = 100 } },
    dart = { damage = 1, priority = 5 },
    blaze = { magic = true, mp = 5, element = "fire", damage = 100 },
    frost = { magic = true, mp = 5, element = "ice", damage = 90 },
    flood = { magic = true, mp = 5, element = "fire", reach = "all_enemies", damage = 100 },
    doom = { magic = true, death = 100 },
    siphon = { magic = true, mp_damage = 15, drain = 100 },
    hasten = { magic = true, reach = "one_ally", either_side = true, inflict = { mighty = 100 } },
    rain = { magic = true, heal = 5, reach = "all_allies", either_side = true },
    strip = { magic = true, dispel = "good" },
    wash = { magic = true, dispel = "bad" },
    study = { scan = true },
    jeer = { reach = "self", priority = 9, inflict = { loud = 100 } },
    blight = { magic = true, inflict = { blighted = 100 } },
  },
  statuses = {
    dazed = { rounds = 1, cannot_act = true },
    weakened = { stacks = 2, stats = { atk = { add = -2 } } },
    mighty = { rounds = 5, stats = { atk = { mul = 2 } } },
    loud = { rounds = 1, taunts = true },
    blighted = { rounds = 3, damage_pct = 1 },
    marked = {},
  },
  heroes = {
    cy = {
      class = "fighter", agi = 900, growth = { atk = 2 }, skills = { bash = 1, jeer = 1 },
      gear = { knife = 1, brand = 5 }, immune = { "dazed" },
    },
    di = {
      hp = 200, mp = 40, atk = 1, agi = 1,
      skills = { "blaze", "frost", "doom", "siphon", "hasten", "rain", "strip", "wash", "study", "blight", "bash" },
    },
    ed = { hp = 200, mp = 40, atk = 1, agi = 900, skills = { "blaze", "frost" } },
    flo = { hp = 200, mp = 40, atk = 10, agi = 900, skills = { "flood" } },
    gil = { hp = 200, atk = 50, agi = 900, skills = { "hasten" } },
  },
  monsters = {
    dummy = { hp = 10000, mp = 20, atk = 10, agi = 50 },
    ghost = { hp = 10000, rates = { physical = 0, fire = 2 } },
    imp = { hp = 10000, rates = { fire = -1, ice = 2 } },
    titan = { hp = 10000, immune = { "death", "dazed" } },
    lich = { hp = 10000 },
    crab = { hp = 10000, agi = 5 },
    clam = { hp = 10000, agi = 5 },
    wasp = { hp = 10000, agi = 5 },
    moth = { hp = 10000, agi = 5 },
    watcher = { hp = 10000, agi = 5 },
    golem = { hp = 10000, rates = { fire = 2, ice = 0 } },
    tyrant = { hp = 2000, atk = 5, boss = true },
    miser = { hp = 10, exp = 25 },
  },
}

fight "late" { ruleset = "kit", monsters = { "dummy" }, party = { { creature = "cy", level = 9, gear = { "knife" } } } }

monster "lich" { immune = { "death" } }
monster "crab" { phases = { { moves = { { guard = true } } } } }
monster "clam" { on_turn = function() return { guard = true } end }

monster "wasp" {
  timeline = function(self)
    self:act { skill = "dart" }
  end,
}

monster "moth" {
  phases = {
    { moves = { { attack = true, weight = 1000 }, { skill = "dart" } } },
    { when = { hp_below_pct = 90 }, moves = { { skill = "triple" } } },
  },
}

monster "watcher" {
  on_turn = function(self)
    self:label("saw", self.hp)
  end,
}

monster "golem" {
  phases = {
    { moves = { { wait = true } } },
    { when = { round = 2 }, rates = { fire = 0.5 } },
    { when = { round = 4 }, state = { rates = { fire = 3 } } },
  },
}

monster "miser" {
  on_arrive = function(self, battle)
    self.state.loot = "mine"
    battle.state.queue = {}
  end,
}

jrpg.game "clock" {
  turns = "gauge",
  variance = 0,
  defaults = SURE,
  heroes = { hal = { hp = 100000, atk = 1, agi = 50 } },
  monsters = { troll = { hp = 100000, atk = 10, agi = 50 } },
  statuses = { slowed = { stats = { agi = { mul = 0.1 } } }, napping = { cannot_act = true } },
}
