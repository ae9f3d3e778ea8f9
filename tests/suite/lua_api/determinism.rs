//! Nothing but the set-up and the seed reaches a fight.

use super::{SEED, dummy, on_turn, printed, texts};
use crate::support::{Pack, of_kind, play};

#[test]
fn twenty_fresh_processes_print_the_same_order_and_text() {
    let pack = Pack::scripted(&on_turn(
        "local by_name, by_actor = { zeta = 1, alpha = 2, mid = 3 }, {}
         for _, id in { 'dummy', 'gala', 'vahn' } do by_actor[battle:actor(id)] = true end
         for _, subject in { by_name, by_actor } do
           local seen = {}
           for key in pairs(subject) do table.insert(seen, tostring(key)) end
           for key in next, subject do table.insert(seen, tostring(key)) end
           for key in subject do table.insert(seen, tostring(key)) end
           print(table.concat(seen, ' '), next(subject))
         end
         print(by_name, tostring(print), `{by_name} {self}`, string.format('%*', by_name), 0 / 0)
         battle:emit('luck', { draw = math.random(1e6), wave = math.sin(1) ^ 0.3, names = by_name })",
    ));
    let fight = || pack.run("fight", &["dummy", "--level", "30", "--json"]).ok();
    let first = fight();
    let wanted = [
        "alpha mid zeta alpha mid zeta alpha mid zeta\talpha\t2",
        "vahn gala dummy vahn gala dummy vahn gala dummy\tvahn\ttrue",
        "table\tfunction\ttable dummy\ttable\tnan",
    ];
    assert_eq!(texts(&first.json()), wanted);
    for _ in 1..20 {
        assert_eq!(fight().stdout, first.stdout);
    }
}

#[test]
fn objects_as_keys_come_in_the_order_they_were_made_in_every_fight() {
    let pack = Pack::scripted(&on_turn(
        "local made, places, order = {}, {}, {}
         for place = 1, 60 do
           -- Garbage, so that addresses are used again.
           for _ = 1, math.random(2000) do local _ = {} end
           local body = function() return place end
           made[place] = ({ {}, body, coroutine.create(body) })[place % 3 + 1]
         end
         for place = 60, 1, -1 do places[made[place]] = place end
         for _, place in places do table.insert(order, place) end
         print(table.concat(order, ' '))",
    ));
    let (arena, wanted) = (pack.game().arena(&dummy()).unwrap(), Vec::from_iter((1..=60).map(|n| n.to_string())));
    for seed in 1..10 {
        let mut fight = arena.start(seed);
        fight.play().unwrap();
        assert_eq!(texts(&Vec::from_iter(fight.events(0))), [wanted.join(" ")]);
    }
}

#[test]
fn a_policy_sees_copies_of_state_in_a_stable_order() {
    let pack = Pack::scripted(
        "hooks { on_battle_start = function(battle)
           battle.state.by_object = {}
           for place = 1, 9 do battle.state.by_object[{}] = { place = place } end
         end }
         policy 'look' { on_turn = function(self, battle)
           local copies, order = {}, ''
           for _, copy in battle.state.by_object do copies[copy] = true end
           for copy in copies do order ..= copy.place end
           error('order ' .. order)
         end }",
    );
    pack.run("fight", &["dummy", "--policy", "look"]).fails(1, &["order 123456789"]);
}

#[test]
fn a_seed_plays_the_same_alone_and_as_fight_500() {
    let pack = Pack::scripted(
        "local turns, shared = 0, require 'lib/count'
         monster 'dummy' { on_turn = function(self, battle)
           turns, total, shared.n = turns + 1, (total or 0) + 1, shared.n + 1
           storage.n, self.state.n = (storage.n or 0) + 1, (self.state.n or 0) + 1
           print(turns, total, shared.n, storage.n, self.state.n)
           if math.random(2) == 1 then battle:finish('escape') end
         end }",
    )
    .file("scripts/lib/count.lua", "return { n = 0 }");
    let arena = pack.game().arena(&dummy()).unwrap();
    for seed in 1..500 {
        arena.start(seed).play().unwrap();
    }
    let mut fight = arena.start(500);
    fight.play().unwrap();
    let events: Vec<_> = fight.events(0).collect();
    assert_eq!(texts(&events)[0], "1\t1\t1\t1\t1");
    assert_eq!(events, play(&pack.game(), &dummy(), 500));
}

#[test]
fn the_step_limit_trips_at_the_same_step_on_a_used_vm() {
    let pack = Pack::scripted(
        "local count = 0
         monster 'dummy' { on_turn = function(self)
           local big = ('x'):rep(16000)
           for _ = 1, 4850 do big:lower() end
           while true do count = count + 1; self:label('n', count) end
         end }",
    );
    let arena = pack.game().arena(&dummy()).unwrap();
    let stop = || {
        let mut fight = arena.start(SEED);
        (fight.play().unwrap_err().to_string(), fight.events(0).len())
    };
    let first = stop();
    assert!(first.0.contains("step limit") && first.1 > 100, "{first:?}");
    assert_eq!(stop(), first);
}

#[test]
fn math_random_never_moves_the_dice() {
    let events = |body: &str| {
        let pack = Pack::scripted(&format!("hooks {{ on_round = function() {body} end }}"));
        play(&pack.game(), &dummy(), SEED)
    };
    let drawn = events("math.random()");
    assert_eq!(drawn, events(""));
    assert_eq!(of_kind(&drawn, "end").len(), 1);
}

#[test]
fn a_file_plays_and_fails_the_same_however_it_was_saved() {
    let text = on_turn("print([[Zoë\n竜]], #'é', 2 ^ 3) for k in { ß = 1 } do end".replace('ß', "['ß']").as_str());
    let broken = "-- 竜\n\nlocal é = 1\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    let savings = |text: &str| -> [Vec<u8>; 5] {
        let crlf = text.replace('\n', "\r\n");
        let (little, big) = (utf16(&crlf, u16::to_le_bytes), utf16(text, u16::to_be_bytes));
        [text.into(), format!("\u{feff}{text}").into(), crlf.into(), little, big]
    };
    for (good, bad) in savings(&text).into_iter().zip(savings(broken)) {
        assert_eq!(printed(&Pack::scripted("").file("scripts/boss.lua", good)), ["Zoë\n竜\t2\t8"]);
        super::assert_load_fails(&Pack::scripted("").file("scripts/boss.lua", bad), &["scripts/boss.lua:3:"]);
    }
}

#[test]
fn a_weak_table_keeps_everything_however_it_was_made_weak() {
    let routes = "
        local function late(set) local meta = {} local weak = setmetatable({}, meta) set(meta) return weak end
        local weak = {
          setmetatable({}, { __mode = 'v' }),
          setmetatable({}, table.freeze { __mode = 'kv' }),
          late(function(meta) meta.__mode = 'v' end),
          late(function(meta) rawset(meta, '__' .. ('MODE'):lower(), 'v') end),
          table.clone(late(function(meta) meta.__mode = 'v' end)),
          late(function(meta) meta.__metatable, meta.__mode = { __mode = 'v' }, 'v' end),
        }
        for _, each in ipairs(weak) do each.kept = {} end
        -- More garbage than the memory limit holds, so it must have been collected.
        coroutine.wrap(function() for _ = 1, 500 do table.create(10000, 0) end end)()
        for index = 1, 500 do local _ = string.rep('x', 160000 + index) end
        for _, each in ipairs(weak) do print(type(each.kept) .. getmetatable(each).__mode:sub(-1)) end
        print(table.isfrozen(getmetatable(weak[2])))";
    assert_eq!(printed(&Pack::scripted(&on_turn(routes))), [&["tablev"; 6][..], &["true"]].concat());
}

#[test]
fn weak_tables_that_nothing_holds_are_freed() {
    let body =
        "for _ = 1, 1000 do setmetatable({}, { __mode = 'k', ballast = table.create(10000, 0) }) end print('ok')";
    assert_eq!(printed(&Pack::scripted(&on_turn(body))), ["ok"]);
}

#[test]
fn a_comment_cannot_change_how_a_file_is_optimised() {
    let script = on_turn("local function inlined(n) return n end for n = 1, 4 do inlined(n) end");
    for comment in ["--!optimize 2", "--!native"] {
        assert_eq!(super::steps_in_fight(&format!("{comment}\n{script}")), super::steps_in_fight(&script));
    }
}
