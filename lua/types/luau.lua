---@meta
-- What Luau adds to the standard library of Lua 5.1.

---Loads `scripts/NAME.lua` of this pack, or a built-in `bosswright/NAME`, once a fight.
---@param name string
---@return unknown
function require(name) end

---@type fun(value: table|string): integer
rawlen = nil

---@type fun(value: any): string
typeof = nil

---@type fun(x: number, low: number, high: number): number
math.clamp = nil
---@type fun(x: number): integer
math.round = nil
---@type fun(x: number): integer
math.sign = nil
---@type fun(from: number, to: number, fraction: number): number
math.lerp = nil
---@type fun(x: number, low: number, high: number, new_low: number, new_high: number): number
math.map = nil
---@type fun(x: number): boolean
math.isfinite = nil
---@type fun(x: number): boolean
math.isinf = nil
---@type fun(x: number): boolean
math.isnan = nil
---@type number
math.e = nil
---@type number
math.phi = nil
---@type number
math.sqrt2 = nil
---@type number
math.tau = nil

---@type fun(text: string, separator?: string): string[]
string.split = nil
---@type fun(format: string, ...: any): string
string.pack = nil
---@type fun(format: string): integer
string.packsize = nil
---@type fun(format: string, packed: string, from?: integer): ...any
string.unpack = nil

---@param t table
function table.clear(t) end

---A shallow copy, never frozen.
---@generic T: table
---@param t T
---@return T
function table.clone(t) end

---@generic V
---@param count integer
---@param value? V
---@return V[]
function table.create(count, value) end

---@param list any[]
---@param value any
---@param from? integer
---@return integer? index
function table.find(list, value, from) end

---Makes `t` read-only.
---@generic T: table
---@param t T
---@return T
function table.freeze(t) end

---@param t table
---@return boolean
function table.isfrozen(t) end

---@param source table
---@param first integer
---@param last integer
---@param to integer
---@param destination? table
---@return table
function table.move(source, first, last, to, destination) end

---@return { n: integer, [integer]: any }
function table.pack(...) end

---@param list any[]
---@param first? integer
---@param last? integer
---@return any ...
function table.unpack(list, first, last) end

---@param thread thread
---@return boolean ok
---@return any failure
function coroutine.close(thread) end

---@return boolean
function coroutine.isyieldable() end

---@class bit32
---@field arshift fun(x: integer, by: integer): integer
---@field band fun(...: integer): integer
---@field bnot fun(x: integer): integer
---@field bor fun(...: integer): integer
---@field btest fun(...: integer): boolean
---@field bxor fun(...: integer): integer
---@field byteswap fun(x: integer): integer
---@field countlz fun(x: integer): integer
---@field countrz fun(x: integer): integer
---@field extract fun(x: integer, from: integer, width?: integer): integer
---@field lrotate fun(x: integer, by: integer): integer
---@field lshift fun(x: integer, by: integer): integer
---@field replace fun(x: integer, bits: integer, from: integer, width?: integer): integer
---@field rrotate fun(x: integer, by: integer): integer
---@field rshift fun(x: integer, by: integer): integer
bit32 = {}

---@class utf8
---@field char fun(...: integer): string
---@field charpattern string
---@field codepoint fun(text: string, first?: integer, last?: integer): ...integer
---@field codes fun(text: string): fun(): integer, integer
---@field len fun(text: string, first?: integer, last?: integer): integer?, integer?
---@field offset fun(text: string, n: integer, from?: integer): integer?
utf8 = {}
