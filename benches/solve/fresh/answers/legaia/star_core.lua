-- luacheck: read globals policy
-- Leave the avatar alone: hit the pod while it stands, and the core otherwise.
policy "star_core_answer" {
  on_turn = function(hero, battle)
    local order = hero:auto()
    if order.target and order.target.side == "monsters" then
      local pod = battle:actor("star_pod")
      return { attack = true, target = pod.alive and pod or battle:actor("star_core") }
    end
  end,
}
