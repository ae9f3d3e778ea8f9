-- luacheck: read globals policy
-- There is no trick: auto-play's orders serve.
policy "archfiend_answer" {
  on_turn = function()
    return nil
  end,
}
