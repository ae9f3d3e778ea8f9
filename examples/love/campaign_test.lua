-- Hands a campaign back through `session.lua`, as a game does between two fights. Run it here with `luajit`.
local json = require("json")
local session = require("session")

local function ask(request)
  local reply = session.ask(request)
  assert(reply.ok, reply.error)
  return reply
end

assert(json.encode(json.decode('[null,false,{"a":null}]')) == '[null,false,{"a":null}]')

ask({ op = "load", pack = "realm" })
ask({ op = "start", fight = "hounds" })
assert(ask({ op = "play" }).outcome == "victory")
local campaign = ask({ op = "campaign" }).campaign
assert(json.encode(campaign):find("null"))
assert(ask({ op = "start", fight = "hounds", campaign = campaign }).round == 1)
session.close()
