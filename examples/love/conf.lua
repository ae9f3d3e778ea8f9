local love = require("love")

---@param settings table
function love.conf(settings)
  settings.window.title, settings.window.width, settings.window.height = "Bosswright", 960, 600
  settings.modules.audio, settings.modules.sound, settings.modules.joystick = false, false, false
end
