use super::At;
use crate::pack::limits::{BANNER_WIDTH, CHOICES, ROW_WIDTH};
use crate::pack::markup::decode;
use crate::pack::schema::{Choice, Kind, STOCK_LINES};

pub(super) fn check(root: &At<'_>) {
    for (at, key, line) in root.entries(Kind::Line, &root.pack().dialog.lines) {
        let text = at.key("text");
        text.not_blank(&line.text);
        markup(&text, &line.text);
        if STOCK_LINES.contains(&key) || root.check.banners.borrow().contains(key) {
            fits(&text, &line.banner(), "a banner", BANNER_WIDTH);
        } else {
            rows(&text, &line.text);
        }
        if !line.choices.is_empty() {
            at.key("choices").counts(line.choices.len(), "choices", CHOICES);
        }
        at.each("choices", &line.choices).for_each(|(at, entry)| choice(&at, entry));
    }
}

fn choice(at: &At<'_>, choice: &Choice) {
    at.key("label").not_blank(&choice.label);
    for (key, text) in [("label", Some(&choice.label)), ("reply", choice.reply.as_ref())] {
        if let Some(text) = text {
            markup(&at.key(key), text);
            rows(&at.key(key), text);
        }
    }
    at.flags("set_flags", &choice.set_flags);
    at.flags("clear_flags", &choice.clear_flags);
    let Choice { next, battle, boss, mode, challenge, .. } = choice;
    for (key, kind, target) in
        [("next", Kind::Line, next), ("battle", Kind::Formation, battle), ("boss", Kind::Boss, boss)]
    {
        if let Some(target) = target {
            at.key(key).refers(kind, target);
        }
    }
    at.key("challenge").refers_unplayed("quests.toml", challenge.as_deref());
    at.key("mode").refers_unplayed("modes.toml", mode.as_deref());
    if [battle, boss, mode].into_iter().flatten().count() > 1 {
        at.error("has more than one of `battle`, `boss` and `mode`", "keep one");
    }
}

fn markup(at: &At<'_>, text: &str) {
    if let Some(code) = decode(text).malformed {
        let help = "braces hold codes such as `{c1:00}`; write `{7b}` and `{7d}` for the braces themselves";
        at.error(format_args!("has bad markup at `{code}`"), help);
    }
    at.outside_font(text).into_iter().for_each(|warning| at.push(warning.refused_upstream()));
}

fn rows(at: &At<'_>, text: &str) {
    let text = decode(text).text;
    let widest = text.lines().map(str::trim_end).max_by_key(|row| row.chars().count());
    fits(at, widest.unwrap_or_default(), "a row", ROW_WIDTH);
}

fn fits(at: &At<'_>, text: &str, what: &str, room: usize) {
    let width = text.chars().count();
    if width > room {
        at.warn(format_args!("makes {what} of {width} characters"), format!("the game has room for {room}"));
    }
}
