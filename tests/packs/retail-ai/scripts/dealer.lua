monster "dealer" { immune = { "death" } }
