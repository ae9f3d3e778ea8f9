status "fuse" {
  rounds = 2,
  on_apply = function() print("apply") end,
  on_round = function(self) print("round", self:status("fuse").rounds) end,
  on_remove = function() print("remove") end,
  on_expire = function() print("expire") end,
}

status "wakeful" { before_status = function(self, battle, name) return name ~= "sleep" end }
