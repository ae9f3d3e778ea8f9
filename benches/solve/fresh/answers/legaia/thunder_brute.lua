-- luacheck: read globals policy
-- While the hide is hard, the quickest hero who can pay for it casts Theeder.
policy "thunder_brute_answer" {
  on_turn = function(hero, battle)
    local boss = battle:actor("thunder_brute")
    if boss:has_status("shocked") then
      return nil
    end
    local shock = { spell = "Theeder", target = boss }
    for _, id in ipairs { "noa", "vahn", "gala" } do
      local caster = battle:actor(id)
      if caster and caster.alive and caster.mp >= battle:spell("Theeder").mp then
        return caster == hero and hero:can(shock) and shock or nil
      end
    end
  end,
}
