status "zombie" {
  before_heal = function(self, battle, hit)
    self:damage(hit.amount, { source = hit.source })
    return false
  end,
}
