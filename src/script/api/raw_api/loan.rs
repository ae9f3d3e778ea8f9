//! Lending the battle to a VM's bindings for the length of a call.

use std::cell::RefCell;
use std::ptr::NonNull;

/// A value that is within reach only while [`Loan::lend`] runs.
///
/// Invariant: the pointer in the cell comes from the `&mut T` that a `lend` in progress holds, and nothing else uses
/// that borrow. `with_mut` takes the pointer out of the cell for as long as its own `&mut T` lives. `with_ref` keeps
/// the cell borrowed, so `with_mut` cannot take the pointer meanwhile.
pub(in crate::script) struct Loan<T> {
    pointer: RefCell<Option<NonNull<T>>>,
}

/// Puts a pointer back into a loan when dropped, and so also as an error unwinds.
struct Restore<'a, T> {
    loan: &'a Loan<T>,
    pointer: Option<NonNull<T>>,
}

impl<T> Drop for Restore<'_, T> {
    fn drop(&mut self) {
        self.loan.pointer.replace(self.pointer);
    }
}

impl<T> Default for Loan<T> {
    fn default() -> Self {
        Loan { pointer: RefCell::new(None) }
    }
}

impl<T> Loan<T> {
    /// Keeps `value` within reach while `call` runs. It must not be called inside `with_ref`.
    #[inline]
    pub(in crate::script) fn lend<R>(&self, value: &mut T, call: impl FnOnce() -> R) -> R {
        let outer_pointer = self.pointer.replace(Some(NonNull::from(value)));
        let _restore = Restore { loan: self, pointer: outer_pointer };
        call()
    }

    /// `None` if nothing is lent, or if `with_mut` has the value.
    #[inline]
    pub(in crate::script) fn with_ref<R>(&self, read: impl FnOnce(&T) -> R) -> Option<R> {
        let borrowed_cell = self.pointer.try_borrow().ok()?;
        let pointer = (*borrowed_cell)?;
        // SAFETY: by the invariant the pointer is valid, and no `&mut T` can be made while the cell is borrowed.
        let value = unsafe { pointer.as_ref() };
        Some(read(value))
    }

    /// `None` if nothing is lent, or if the value is in use. `change` may lend the value again.
    #[inline]
    pub(in crate::script) fn with_mut<R>(&self, change: impl FnOnce(&mut T) -> R) -> Option<R> {
        let mut pointer = self.pointer.try_borrow_mut().ok()?.take()?;
        let _restore = Restore { loan: self, pointer: Some(pointer) };
        // SAFETY: by the invariant the pointer is valid, and it stays out of the cell until this borrow has ended.
        let value = unsafe { pointer.as_mut() };
        Some(change(value))
    }
}
