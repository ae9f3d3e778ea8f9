-- luacheck: read globals policy
-- While the tail is up, heal or take Spirit.
policy "guard_scorpion_answer" {
  on_turn = function(hero, battle)
    if not battle:actor("guard_scorpion").labels.tail then
      return nil
    end
    local order = hero:auto()
    if not (order.target and order.target.side == "party") then
      return { spirit = true }
    end
  end,
}
