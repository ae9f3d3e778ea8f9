//! Lending the battle to a VM's bindings for the length of a call.

use std::cell::RefCell;
use std::ptr::NonNull;

/// Invariant: a pointer in here comes from the `&mut T` that a `lend` in progress holds, and nothing else uses that
/// borrow. `touch` takes the pointer out while its own borrow lives, and the cell keeps it from doing so in a `view`.
pub(in crate::script) struct Loan<T>(RefCell<Option<NonNull<T>>>);

/// Puts back what a loan held, even as an error unwinds.
struct Restore<'a, T>(&'a Loan<T>, Option<NonNull<T>>);

impl<T> Drop for Restore<'_, T> {
    fn drop(&mut self) {
        self.0.0.replace(self.1);
    }
}

impl<T> Default for Loan<T> {
    fn default() -> Self {
        Loan(RefCell::new(None))
    }
}

impl<T> Loan<T> {
    /// Keeps `value` within reach of `view` and `touch` while `call` runs. It must not be called inside a `view`.
    #[inline]
    pub(in crate::script) fn lend<R>(&self, value: &mut T, call: impl FnOnce() -> R) -> R {
        let _restore = Restore(self, self.0.replace(Some(NonNull::from(value))));
        call()
    }

    /// `None` if nothing is lent, or a `touch` has it.
    #[inline]
    pub(in crate::script) fn view<R>(&self, view: impl FnOnce(&T) -> R) -> Option<R> {
        let pointer = self.0.try_borrow().ok()?;
        // SAFETY: by the invariant it is valid, and no `&mut` can be made while the cell is borrowed.
        Some(view(unsafe { (*pointer)?.as_ref() }))
    }

    /// `None` if nothing is lent, or it is in use. `touch` may lend it again.
    #[inline]
    pub(in crate::script) fn touch<R>(&self, touch: impl FnOnce(&mut T) -> R) -> Option<R> {
        let mut pointer = self.0.try_borrow_mut().ok()?.take()?;
        let _restore = Restore(self, Some(pointer));
        // SAFETY: by the invariant it is valid, and it is out of the cell until this borrow has ended.
        Some(touch(unsafe { pointer.as_mut() }))
    }
}
