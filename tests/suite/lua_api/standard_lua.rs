//! What a Lua programmer expects of the language and its library.

use super::{assert_load_fails, assert_turn_fails, on_turn, printed};
use crate::support::Pack;

fn value_of(expression: &str) -> String {
    printed(&Pack::scripted(&on_turn(&format!("print({expression})")))).concat()
}

#[test]
fn last_arguments_are_not_ignored() {
    assert_eq!(value_of("math.atan(1, -1), math.atan(1)"), "2.356194490192345\t0.7853981633974483");
    assert_eq!(
        value_of("('ab'):rep(3, ', '), ('a'):rep(1, '-'), ('a'):rep(0, '-'), ('a'):rep(2)"),
        "ab, ab, ab\ta\t\taa"
    );
    assert_eq!(value_of("('a b c'):gmatch('()(%a)', 2)()"), "3\tb");
    assert_eq!(value_of("('a b c'):gmatch('()(%a)', -1)()"), "5\tc");
}

#[test]
fn a_separator_counts_against_the_memory_limit() {
    assert_turn_fails("local _ = (''):rep(2 ^ 30, 'x')", "memory limit");
}

#[test]
fn a_power_asks_either_side_for_its_metamethod() {
    let body = "local meta = { __metatable = false, __pow = function(a, b) return type(a) .. '^' .. type(b) end }
                local object = setmetatable({}, meta)
                print(object ^ 2, 2 ^ object, '2' ^ '3')";
    assert_eq!(printed(&Pack::scripted(&on_turn(body))), ["table^number\tnumber^table\t8"]);
}

#[test]
fn a_power_fails_as_a_product_does() {
    for (left, right) in [("self.state.none", "2"), ("{}", "{}"), ("'x'", "2"), ("2", "self"), ("2", "unpack({})")] {
        let caught = |operator| value_of(&format!("pcall(function() return ({left}) {operator} {right} end)"));
        assert_eq!(caught("^"), caught("*").replace("(mul)", "(pow)"));
    }
    assert_turn_fails("print(self.state.none ^ 2)", "attempt to perform arithmetic (pow) on nil and number");
}

#[test]
fn a_statement_after_a_power_may_begin_with_a_bracket() {
    assert_eq!(printed(&Pack::scripted(&on_turn("local a = 2 ^ 1 ^ 2 (print)(a) a = a ^ 3\n(print)(a)"))), ["2", "8"]);
}

#[test]
fn pairs_asks_the_metatable() {
    let body = "local proxy = setmetatable({}, { __pairs = function() return pairs { b = 2, a = 1 } end })
                for key, value in pairs(proxy) do print(key, value) end";
    assert_eq!(printed(&Pack::scripted(&on_turn(body))), ["a\t1", "b\t2"]);
}

#[test]
fn the_version_is_known_and_nan_has_no_sign() {
    assert_eq!(value_of("_VERSION, ('%f %f'):format(0 / 0, -(0 / 0))"), "Luau\tnan nan");
}

#[test]
fn a_set_of_one_function_can_be_walked() {
    let script = "local listeners = {}\nlocal function howl() print('howl') end\nlisteners[howl] = true\n";
    let pack = Pack::scripted(&(script.to_owned() + &on_turn("for listener in pairs(listeners) do listener() end")));
    assert_eq!(printed(&pack), ["howl"]);
}

#[test]
fn syntax_from_later_lua_gets_the_luau_way() {
    for (code, advice) in [
        ("for i = 1, 3 do if i == a then goto done end end", "no `goto` or `::label::`; use `continue`"),
        ("while a do goto continue end", "no `goto`"),
        ("::top::", "no `goto`"),
        ("local b = a ::top:: print(b)", "no `goto`"),
        ("print(a & 3)", "bit32.band"),
        ("a = a | 3", "bit32.bor"),
        ("a = a ~ 3", "bit32.bxor"),
        ("a = ~a", "bit32.bnot"),
        ("a = 1 << a", "bit32.lshift"),
        ("a = a << 1 >> 2", "bit32.lshift"),
        ("print(a << a)", "bit32.lshift"),
        ("a = a << a\nprint(a)", "bit32.lshift"),
        ("a = a >> 1", "bit32.rshift"),
        ("local b <const> = 1", "no `<const>`; leave it out"),
        ("local b <close> = a", "no `<close>`"),
        ("if a && a then end", "did you mean 'and'"),
    ] {
        assert_load_fails(&Pack::scripted(&format!("local a = 1\n{code}")), &[advice, "boss.lua:2:"]);
    }
}

#[test]
fn luau_that_looks_like_later_lua_still_loads() {
    let body = "type Both = { a: number } & { b: number | string }
                local goto, const = { 1 }, 2
                goto[1] = const :: number
                print(goto[1] < const)";
    assert_eq!(printed(&Pack::scripted(&on_turn(body))), ["false"]);
}
