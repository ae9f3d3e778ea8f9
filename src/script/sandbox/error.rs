//! The error of a call between Lua and Rust.

use crate::battle::Fault;

/// Why a binding failed.
pub(in crate::script) enum BindError {
    /// A bad call that changed nothing, so `pcall` may catch it.
    Misuse(String),
    /// The kernel was part-way through something, or a limit was passed: the fight stops.
    Fatal(Fault),
    /// An error that Lua raised, which is passed on as it is.
    Lua(mlua::Error),
}

impl From<String> for BindError {
    fn from(message: String) -> Self {
        BindError::Misuse(message)
    }
}

impl From<&str> for BindError {
    fn from(message: &str) -> Self {
        BindError::Misuse(message.to_owned())
    }
}

impl From<Fault> for BindError {
    fn from(fault: Fault) -> Self {
        BindError::Fatal(fault)
    }
}

impl From<mlua::Error> for BindError {
    fn from(error: mlua::Error) -> Self {
        BindError::Lua(error)
    }
}

pub(in crate::script) type BindResult<T = ()> = Result<T, BindError>;
