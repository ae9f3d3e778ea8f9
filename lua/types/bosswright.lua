---@meta
-- What a script may declare.

---What `on_choice` is shown. The hook may change `latch`, `phase`, `charged` and `one_swing`.
---@class (exact) RetailTurn
---@field choice "attack"|"spell"|"flee" What the retail AI has chosen.
---@field party Actor[] By seat, the fallen too.
---@field monsters Actor[] By seat, the fallen too.
---@field waiting table<string, boolean> By a hero's id: whether the hero's turn this round is still to come.
---@field loot boolean This monster holds a stolen item.
---@field shield boolean Mystic Shield is up.
---@field latch boolean This monster's own flag.
---@field phase integer From 0 to 255, for the whole fight.
---@field charged boolean Songi's wind-up.
---@field one_swing boolean Cuts this turn's attack to its first swing.

---Hooks about one actor. A `before_` hook that returns `false` cancels what was about to happen.
---@class ActorHooks
---@field on_arrive? fun(self: Actor, battle: Battle) The actor takes a seat.
---@field on_round? fun(self: Actor, battle: Battle) A round opens.
---@field on_turn? fun(self: Actor, battle: Battle): Action? Chooses the action; nil passes the choice on.
---@field on_choice? fun(self: Actor, battle: Battle, turn: RetailTurn): Action? Plays in place of its retail script.
---@field can_use? fun(self: Actor, battle: Battle, action: AimedAction): boolean?, string? Forbids or allows an action.
---@field before_action? fun(self: Actor, battle: Battle, action: AimedAction): Action|false|nil May swap its action.
---@field on_action? fun(self: Actor, battle: Battle, action: AimedAction) The actor's action has resolved.
---@field before_targeted? fun(self: Actor, battle: Battle, action: AimedAction): Actor|false|nil Picks another target.
---@field before_affected? fun(self: Actor, battle: Battle, action: AimedAction): Actor|false|nil Runs for each target.
---@field before_damage? fun(self: Actor, battle: Battle, hit: Hit): number|false|nil May change each blow's amount.
---@field on_lethal? fun(self: Actor, battle: Battle, hit: Hit): boolean? True keeps the actor from falling.
---@field on_damage? fun(self: Actor, battle: Battle, hit: Hit) The actor lost HP: once an action, with the total.
---@field on_dealt? fun(self: Actor, battle: Battle, hit: Hit) The actor made another lose HP.
---@field before_heal? fun(self: Actor, battle: Battle, hit: Hit): number|false|nil May change the amount.
---@field on_heal? fun(self: Actor, battle: Battle, hit: Hit) The actor was healed, even at full HP.
---@field before_status? fun(self: Actor, battle: Battle, name: StatusName): boolean? A status would take hold.
---@field on_down? fun(self: Actor, battle: Battle) The actor fell.

---@class Hooks: ActorHooks
---@field on_battle_start? fun(battle: Battle) The line-up has arrived.
---@field on_round_start? fun(battle: Battle)
---@field on_round_end? fun(battle: Battle)
---@field on_wave? fun(battle: Battle, wave: integer)
---@field on_spoils? fun(battle: Battle, spoils: Spoils) Change `spoils` before it is paid.
---@field on_level_up? fun(hero: Actor, battle: Battle, level: integer)
---@field on_battle_end? fun(battle: Battle, outcome: Outcome)
---@field on_encounter? fun(scene: string, formation: string): string|false|nil May name another fight, or none.

---The phase begins when any one of these holds.
---@class When
---@field hp_below_pct? integer
---@field round? integer
---@field allies_down? integer

---@class Move: Action
---@field weight? number|fun(self: Actor, battle: Battle): number The move's share of the draw; 1 by default.
---@field cooldown? integer How many of the monster's turns the move sits out after use.
---@field charge_sound? Cue

---@alias Cue { kind: string, id: Name? }

---@class Phase: StatChanges
---@field name? string
---@field when? When|false|fun(self: Actor, battle: Battle): any `false`: only `enter_phase` begins the phase.
---@field moves? Move[] The previous phase's by default.
---@field target? Target
---@field line? Line
---@field heal_pct? integer
---@field summon? Name[]
---@field flash? { color: integer[], frames: integer? }
---@field tint? { color: integer[], frames: integer?, mode: "add"|"subtract"|nil }
---@field music? Cue
---@field sound? Cue
---@field state? table Keys of the monster's `state` to set.
---@field on_enter? fun(self: Actor, battle: Battle)

---@class MonsterBlock: ActorHooks
---@field phases? Phase[] Entered in order. The first opens the fight and takes no `when`.
---@field enrage? Phase Begins once, whatever the phase. Its moves, if any, then stand for good.
---@field target? Target
---@field immune? (StatusName|"death")[]
---@field intended_level? integer The party level that the monster is meant for, and its fights' default.
---@field intended_policy? string The `policy` by which the monster is meant to be beaten.
---@field last_stand? { line: Line? }|false The first lethal blow leaves 1 HP.
---@field timeline? fun(self: Actor, battle: Battle) The turns as straight-line code, each spent with `self:act`.

---Scripts a monster: `monster "key" { ... }`.
---@param name Name
---@return fun(block: MonsterBlock)
function monster(name) end

---Hooks for every actor of every fight, and for the fight itself.
---@param block Hooks
function hooks(block) end

---@class MoveBlock
---@field run fun(self: Actor, battle: Battle, target: Actor) Once for each target.
---@field reach? "one_enemy"|"all_enemies"|"one_ally"|"all_allies"|"self" By default any one actor, or a random enemy.
---@field fallen? boolean The move reaches the fallen, and not those who stand.
---@field either_side? boolean An order may aim the move at the other side too.
---@field mp? integer
---@field users? Side Anyone by default.
---@field menu? boolean|StatusName Heroes' orders list the move: always, or while the hero has this status.

---Declares an action of your own, used as `{ move = "name" }`.
---@param name string
---@return fun(block: MoveBlock)
function move(name) end

---A status's actor hooks run for whoever holds the status.
---@class StatusBlock: ActorHooks
---@field rounds? integer How many ends of a round the status lasts; for ever by default.
---@field stats? table<string, number|{ mul: number?, add: number? }> Apply while the status lasts.
---@field cannot_act? boolean The holder loses its turns and cannot react.
---@field taunts? boolean Its enemies' actions at one target go to the holder.
---@field ends_on_damage? boolean Damage ends the status, unless a status dealt that.
---@field stacks? integer How many times the status can be held at once.
---@field on_apply? fun(self: Actor, battle: Battle) The status took hold.
---@field on_expire? fun(self: Actor, battle: Battle) The status's rounds ran out.
---@field on_remove? fun(self: Actor, battle: Battle) The status ended, for any reason.

---Declares a status of your own.
---@param name string
---@return fun(block: StatusBlock)
function status(name) end

---@class PolicyBlock
---@field on_turn fun(hero: Actor, battle: Battle): Action? Nil leaves the order to auto-play.

---Declares a way to play the party, for `--policy NAME`. A policy may look at the fight but not change it.
---@param name string
---@return fun(block: PolicyBlock)
function policy(name) end

---Each table maps an old key to its new key.
---@class RenamedBlock
---@field heroes? table<string, string>
---@field items? table<string, string>
---@field gear? table<string, string>
---@field skills? table<string, string> Skills, arts and spells.
---@field bosses? table<string, string>

---Declares the keys that a patch has changed, so that older saves follow.
---@param block RenamedBlock
function renamed(block) end

---A number that `--set params.NAME=...` and `tune` can vary.
---@param name string
---@param default number
---@return number
function param(name, default) end

---The pack's own plain data, kept from fight to fight in the save. Use it inside hooks.
---@type table
storage = {}
