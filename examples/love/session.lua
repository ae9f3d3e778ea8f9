-- Bosswright's C library, through LuaJIT's FFI.
local ffi = require("ffi")
local json = require("json")

ffi.cdef([[
typedef struct bw_session bw_session;
bw_session *bw_new(void);
const char *bw_request(bw_session *session, const char *json);
void bw_free(bw_session *session);
]])

local library = ffi.load(require("os").getenv("BOSSWRIGHT_LIBRARY") or "bosswright_ffi")
local handle = library.bw_new()

local session = {}

---@param request table
---@return table reply
---@return table[] events
function session.ask(request)
  local lines = {}
  for line in ffi.string(library.bw_request(handle, json.encode(request))):gmatch("[^\n]+") do
    lines[#lines + 1] = json.decode(line)
  end
  return table.remove(lines), lines
end

function session.close()
  library.bw_free(handle)
  handle = nil
end

return session
