//! Who is calling a binding, in the words of `:why`. All of this runs only while a fight keeps explanations, so
//! nothing here may cost steps or take Lua's memory.

use mlua::Lua;

use super::state::VmState;
use crate::battle::{ActorId, Battle, HitCause, Reason, Site};
use crate::script::declarations::files::Role;

/// How many frames of the stack are searched for an author's line.
const MAX_FRAMES: usize = 40;

/// The line that a frame of the stack is running. `None` for a function that is not written in Lua.
fn site_of(frame: &mlua::debug::Debug) -> Option<Site> {
    let line = frame.current_line()?;
    Some(Site { file: frame.source().short_src?.into_owned(), line })
}

impl VmState {
    /// The innermost line that an author wrote among those that led to the running binding.
    fn authors_call(&self, lua: &Lua) -> Option<Site> {
        let files = &self.program.library;
        let mut is_in_standard_module = false;
        for level in 0..MAX_FRAMES {
            let Some(site) = lua.inspect_stack(level, site_of)? else {
                if is_in_standard_module {
                    // The kernel called the module, so the frames further out belong to another callback.
                    return None;
                }
                continue;
            };
            match files.unit_named(&site.file) {
                Some(unit) if files.units[unit].role == Role::Standard => is_in_standard_module = true,
                Some(_) => return Some(site),
                None => {}
            }
        }
        None
    }

    /// A sentence such as `on_turn of toad deals 5 (toad.lua:9)`, in which `deed` is `deals 5`.
    #[cold]
    pub(super) fn tell_call(&self, lua: &Lua, deed: &str) -> Reason {
        let callback = self.running_callback().and_then(|id| self.program.callback(id));
        let written_callback = callback.filter(|callback| callback.is_written());
        match (self.authors_call(lua), written_callback) {
            (Some(site), Some(callback)) => self.program.citation(&site).after(format!("{} {deed}", callback.name)),
            (Some(site), None) => self.program.citation(&site).after(format!("a script {deed}")),
            // A module has made this hook from what an author declared, as from a status's `damage_pct`.
            (None, Some(callback)) if callback.cause != HitCause::Action => {
                self.program.citation(&callback.site).after(format!("{} {deed}", callback.name))
            }
            // Such Lua runs in a VM of its own, whose stack is not this one.
            (None, None) if callback.is_none() => format!("the prompt, a test or a set-up file {deed}").into(),
            (None, _) => format!("the game {deed}").into(),
        }
    }

    /// Notes who deals a hit on `target`, and the stats that the running callback has read for the hit.
    #[cold]
    pub(super) fn explain_call(
        &self,
        lua: &Lua,
        battle: &mut Battle,
        source: Option<ActorId>,
        target: ActorId,
        deed: &str,
    ) {
        if !battle.is_standing(target) {
            return;
        }
        battle.explain_hit(target, |_| self.tell_call(lua, deed));
        if let Some(callback) = self.running_callback() {
            battle.explain_stats_read(callback.index(), source, target);
        }
    }

    #[cold]
    pub(super) fn note_stat_read(&self, battle: &Battle, owner: ActorId, slot: usize) {
        if let Some(callback) = self.running_callback() {
            battle.note_stat_read(callback.index(), owner, slot);
        }
    }
}
