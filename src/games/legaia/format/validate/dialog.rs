//! The rules of `dialog.toml`.

use super::Cursor;
use crate::games::legaia::format::limits::{BANNER_WIDTH, CHOICES, ROW_WIDTH};
use crate::games::legaia::format::markup::decode;
use crate::games::legaia::format::schema::{Choice, Kind};
use crate::pack::schema::STOCK_LINES;

pub(super) fn check(root: &Cursor<'_>) {
    for (at, key, line) in root.entries(Kind::Line, &root.contents().dialog.lines) {
        let text = at.key("text");
        text.check_not_blank(&line.text);
        check_markup(&text, &line.text);
        let is_scripted_banner = root.context.banner_keys.borrow().contains(key);
        if is_scripted_banner && line.text.contains("<name>") {
            text.warn("holds `<name>`, which only the stock banners fill in", "write the monster's name itself");
        }
        if STOCK_LINES.contains(&key) || is_scripted_banner {
            check_width(&text, &line.banner(), "a banner", BANNER_WIDTH);
        } else {
            check_rows(&text, &line.text);
        }
        if !line.choices.is_empty() {
            at.key("choices").check_count(line.choices.len(), "choices", CHOICES);
        }
        for (at, entry) in at.list_items("choices", &line.choices) {
            check_choice(&at, entry);
        }
    }
}

fn check_choice(at: &Cursor<'_>, choice: &Choice) {
    at.key("label").check_not_blank(&choice.label);
    for (key, text) in [("label", Some(&choice.label)), ("reply", choice.reply.as_ref())] {
        if let Some(text) = text {
            check_markup(&at.key(key), text);
            check_rows(&at.key(key), text);
        }
    }
    at.check_flags("set_flags", &choice.set_flags);
    at.check_flags("clear_flags", &choice.clear_flags);
    let Choice { next, battle, boss, mode, challenge, .. } = choice;
    for (key, kind, target) in
        [("next", Kind::Line, next), ("battle", Kind::Formation, battle), ("boss", Kind::Boss, boss)]
    {
        if let Some(target) = target {
            at.key(key).check_reference(kind, target);
        }
    }
    at.key("challenge").check_unplayed_reference("quests.toml", challenge.as_deref());
    at.key("mode").check_unplayed_reference("modes.toml", mode.as_deref());
    let started = [battle, boss, mode].into_iter().filter(|key| key.is_some()).count();
    if started > 1 {
        at.error("has more than one of `battle`, `boss` and `mode`", "keep one");
    }
}

fn check_markup(at: &Cursor<'_>, text: &str) {
    if let Some(code) = decode(text).malformed {
        let help = "braces hold codes such as `{c1:00}`; write `{7b}` and `{7d}` for the braces themselves";
        at.error(format_args!("has bad markup at `{code}`"), help);
    }
    if let Some(warning) = at.font_warning(text) {
        at.report(warning.error_when_strict());
    }
}

fn check_rows(at: &Cursor<'_>, text: &str) {
    let text = decode(text).text;
    let widest = text.lines().map(str::trim_end).max_by_key(|row| row.chars().count());
    check_width(at, widest.unwrap_or_default(), "a row", ROW_WIDTH);
}

fn check_width(at: &Cursor<'_>, text: &str, what: &str, room: usize) {
    let width = text.chars().count();
    if width > room {
        at.warn(format_args!("makes {what} of {width} characters"), format!("the game has room for {room}"));
    }
}
