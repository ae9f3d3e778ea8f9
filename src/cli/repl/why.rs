//! `:why`

use super::commands::{count, first_word};
use super::orders::actor_named;
use super::session::Session;
use crate::cli::narrate::Narrator;
use crate::cli::terminal::{BOLD, Done, Terminal};
use crate::session::why::{Explanation, explain};

impl Session {
    pub(super) fn why(&mut self, text: &str, terminal: &mut Terminal) -> Done {
        let fight = &*self.fight()?;
        let found = match first_word(text) {
            ("", _) => explain(fight, None, None, None),
            ("hit", back) => explain(fight, None, Some(count(back, 1)? as usize), None),
            _ => explain(fight, Some(&actor_named(fight, text).unwrap_or_else(|| text.to_owned())), None, None),
        };
        found?.iter().try_for_each(|explanation| tell(explanation, &Narrator::of(fight), terminal))
    }
}

fn tell(explanation: &Explanation, narrator: &Narrator, terminal: &mut Terminal) -> Done {
    let action = explanation.action.as_ref().map(|action| format!(", {}", narrator.sentence(action).2));
    terminal.styled(BOLD, format_args!("Round {}{}", explanation.round, action.unwrap_or_default()))?;
    explanation.reasons.iter().try_for_each(|line| terminal.line(format_args!("  {line}")))?;
    for hit in &explanation.hits {
        terminal.line(format_args!("  {}", narrator.sentence(&hit.hit).2))?;
        hit.reasons.iter().try_for_each(|line| terminal.line(format_args!("    {line}")))?;
    }
    explanation.misses.iter().try_for_each(|line| terminal.line(format_args!("  {line}")))
}
