local STAGGER = param("stagger", 300)

monster "cannon" {
  on_turn = function(self)
    self.state.taken = 0
    return { attack = 0, hits = 3, charge = true, charge_line = { text = "<name> takes aim." } }
  end,
  on_damage = function(self, battle, hit)
    if self.charging then
      self.state.taken = self.state.taken + hit.amount
      if self.state.taken >= STAGGER then
        self:interrupt()
      end
    end
  end,
}
