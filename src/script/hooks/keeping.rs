//! Taking out of the VM what outlasts a fight: each pack's `storage` and each hero's `data`.

use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::{Table, Value as LuaValue};

use super::scripts::Scripts;
use super::vm::Vm;
use crate::battle::{ActorId, Battle, FaultResult};
use crate::script::api::export::{Exporter, Strictness};
use crate::script::sandbox::data;
use crate::script::sandbox::handles::actor_handle;
use crate::script::sandbox::kept::Storage;

/// The `storage` table of each pack whose scripts have used theirs, by the pack's number.
fn used_storages(vm: &Vm) -> mlua::Result<BTreeMap<usize, LuaValue>> {
    vm.entries.used_storages.call(())
}

impl Scripts {
    /// Keeps what the scripts have put in `storage` and in the heroes' `data`.
    pub(crate) fn keep_what_lasts(&self) -> FaultResult {
        self.keep_hero_data()?;
        self.keep_storage()
    }

    /// Keeps what the scripts have put in `storage`.
    #[inline(never)]
    pub(super) fn keep_storage(&self) -> FaultResult {
        let Some(vm) = self.vm.get() else { return Ok(()) };
        let state = vm.state();
        if !state.is_storage_used.get() {
            return Ok(());
        }
        let used = used_storages(vm).map_err(|error| state.fault(error.into(), None))?;
        for (pack, table) in used {
            let pack_id = self.program().library.pack_id(Some(pack)).unwrap_or_default();
            let exported = Exporter::new(state, Strictness::Plain).keeping_identity().export(&table, "storage");
            let kept = exported.map_err(|refusal| format!("{refusal} (in the pack `{pack_id}`)"))?;
            Rc::make_mut(&mut self.storage.borrow_mut()).insert(pack_id.to_owned(), kept);
        }
        Ok(())
    }

    /// Keeps what the scripts have put in the heroes' `data`.
    fn keep_hero_data(&self) -> FaultResult {
        let (Some(vm), Some(party)) = (self.vm.get(), self.party.get()) else { return Ok(()) };
        let state = vm.state();
        let used: Table = vm.entries.used_data.call(()).map_err(|error| state.fault(error.into(), None))?;
        for (seat, hero) in (0..).zip(&mut party.borrow_mut().heroes) {
            let Ok(table @ LuaValue::Table(_)) = used.raw_get(actor_handle(ActorId(seat))) else { continue };
            let name = format!("{}.data", self.program().key_of(hero.template));
            let kept = Exporter::new(state, Strictness::Plain).keeping_identity().export(&table, &name)?;
            hero.data = data::record(kept, &format!("`{name}`"))?;
        }
        Ok(())
    }

    /// Each pack's `storage` at this point of the fight, with a placeholder for any value that could not be kept.
    pub(crate) fn storage_now(&self, battle: &mut Battle) -> FaultResult<Storage> {
        let mut storage = Storage::clone(&self.storage());
        self.read_only(battle, None, None, |vm| {
            for (pack, table) in used_storages(vm)? {
                let pack_id = self.program().library.pack_id(Some(pack)).unwrap_or_default();
                let exporter = Exporter::new(vm.state(), Strictness::Display).keeping_identity();
                storage.insert(pack_id.to_owned(), vm.state().export_with_actors(exporter, &table, "storage")?);
            }
            Ok(())
        })?;
        Ok(storage)
    }
}
