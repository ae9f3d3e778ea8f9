/* A host that has a Lua of its own, and plays a Lua boss through the static library. */

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

#include "bosswright.h"

int main(void) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);

    bw_session *session = bw_new();
    bw_request(session, "{\"op\":\"load\",\"pack\":\"ember\"}");
    bw_request(session, "{\"op\":\"start\",\"fight\":\"anvil_knight\",\"level\":40}");
    int has_won = strstr(bw_request(session, "{\"op\":\"play\"}"), "\"outcome\":\"victory\"") != NULL;
    bw_free(session);

    int has_own_lua = luaL_dostring(lua, "return _VERSION") == LUA_OK && strcmp(lua_tostring(lua, -1), LUA_VERSION) == 0;
    lua_close(lua);
    printf("won: %d, own Lua: %d\n", has_won, has_own_lua);
    return has_won && has_own_lua ? 0 : 1;
}
