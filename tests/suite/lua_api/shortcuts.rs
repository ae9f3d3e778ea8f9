//! What is inlined or answered directly must act as the sandbox's own functions do.

use super::{assert_fight_fails, assert_turn_fails, dummy, on_turn, printed};
use crate::support::{Pack, of_kind, play};

fn prints(before: &str, body: &str) -> Vec<String> {
    printed(&Pack::scripted(&format!("{before} {}", on_turn(body))))
}

#[test]
fn a_function_gives_the_same_whether_or_not_luau_could_inline_it() {
    let body = "for name, hidden in pairs(math) do
          if type(hidden) == 'function' and DIRECT[name] then
            for x = 1, 200 do
              local direct, indirect = DIRECT[name](x / 37), hidden(x / 37, 0.3)
              assert(direct == indirect or direct ~= direct, name)
            end
            print(name)
          end
        end";
    let names = ["acos", "asin", "cos", "cosh", "exp", "floor", "log10", "round", "sin", "sinh", "sqrt", "tan", "tanh"];
    let direct = names.map(|name| format!("{name} = function(x) return math.{name}(x) end")).join(", ");
    for assignment in ["", "sin = math.sin exp = math.exp"] {
        assert_eq!(prints(&format!("{assignment} local DIRECT = {{ {direct} }}"), body), names);
    }
}

#[test]
fn no_inlined_function_shows_an_address() {
    assert_eq!(prints("", "print(tostring({}), tostring(print), string.format('%s', {}))"), ["table\tfunction\ttable"]);
}

#[test]
fn a_file_may_have_its_own_ipairs_or_math() {
    let sorted = "for key in ipairs { b = 1, c = 1, a = 1 } do print(key) end";
    for own in ["local function ipairs(t) return t end", "function ipairs(t) return t end", "ipairs = pairs"] {
        assert_eq!(prints(own, sorted), ["a", "b", "c"], "{own}");
    }
    assert_eq!(prints("math = { floor = function() return 'mine' end }", "print(math.floor(1.5))"), ["mine"]);
}

#[test]
fn an_endless_ipairs_loop_meets_the_step_limit() {
    let body = "local list = { 1 } for _ in ipairs(list) do for _ in ipairs(table.create(1e5, 1)) do list[#list + 1] = 1 end end";
    assert_fight_fails(&Pack::scripted(&on_turn(body)), &["past the"]);
}

#[test]
fn a_bad_call_of_a_busy_method_is_refused_at_its_line() {
    for (call, cause) in [
        ("self:has_status('ven' .. self.side:sub(2, 3))", "did you mean `venom`"),
        ("local has = self.has_status has('venom')", "call a method with a colon"),
        ("battle:roll(0)", "`n` must be at least 1"),
        ("battle:roll(1 / 0)", "`n` must be a finite number"),
        ("battle.roll(self, 6)", "call a method with a colon"),
        ("battle:actor(('x'):rep(300))", "past the limit of 256 bytes"),
        ("self:explain('a', true)", "must be text or a number"),
        ("while true do self:explain(('x'):rep(1000)) end", "past the output limit"),
        ("while true do battle:say { text = ('x'):rep(1000) } end", "past the output limit"),
        ("battle:emit('cue', { list = { 1, 0 / 0 } })", "`fields.list[2]` is not a number"),
        ("battle:emit('cue', { round = 1 })", "every event has its own `round`"),
        (
            "self:damage(1, { source = self, raw = true, kind = 'spell', element = 'fire', a = 1, b = 1, c = 1 })",
            "unknown key",
        ),
    ] {
        assert_turn_fails(call, cause);
    }
}

#[test]
fn a_list_that_a_field_gives_is_the_scripts_own() {
    let body = "self:add_status('venom') table.clear(self.statuses) table.clear(battle.party)
        print(self.statuses[1], #battle.party, #battle:actors { side = 'monsters' }, battle:actor('nobody'))";
    assert_eq!(prints("", body), ["venom\t3\t1\tnil"]);
}

#[test]
fn an_emitted_event_has_its_keys_in_order_whatever_it_holds() {
    for (fields, wanted) in [
        (
            r#"{ b = 1.5, a_b = true, a = 'say "é"\n', a1 = self }"#,
            r#""a":"say \"é\"\n","a1":"dummy","a_b":true,"b":1.5"#,
        ),
        (r#"{ ['b"'] = 2, ['a b'] = 1, a = 0 }"#, r#""a":0,"a b":1,"b\"":2"#),
        ("{ b = { self, 'x', 2 }, a = 3 }", r#""a":3,"b":["dummy","x",2]"#),
        ("{ b = { [2] = 'y', [1] = 'x' }, a = {} }", r#""a":{},"b":["x","y"]"#),
        ("{ b = { 1, nil, 3 }, a = { { 1 } } }", r#""a":[[1]],"b":{"$pairs":[[1,1],[3,3]]}"#),
    ] {
        let pack = Pack::scripted(&on_turn(&format!("battle:emit('cue', {fields})")));
        let event = of_kind(&play(&pack.game(), &dummy(), 1), "cue")[0].to_string();
        assert!(event.contains(wanted), "{event}");
    }
}
