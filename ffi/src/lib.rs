//! The functions of `bosswright.h`: the requests of `bosswright serve`, for a host that links to C.
//!
//! ```c
//! bw_session *session = bw_new();
//! puts(bw_request(session, "{\"op\": \"load\", \"pack\": \"ember\"}"));
//! puts(bw_request(session, "{\"op\": \"start\", \"fight\": \"twins\"}"));
//! bw_free(session);
//! ```

mod worker;

use std::ffi::{CStr, CString, c_char};

use bosswright::session::Server;

use self::worker::Worker;

const NO_SESSION: &CStr = c"{\"ok\":false,\"error\":\"the session is null; `bw_new` makes one\"}\n";
const NO_REQUEST: &CStr = c"{\"ok\":false,\"error\":\"the request is null\"}\n";
const SESSION_LOST: &CStr =
    c"{\"ok\":false,\"error\":\"a bug in Bosswright has ended this session; free it, and please report the request\"}\n";

/// The header's `bw_session`.
pub struct Session {
    worker: Worker,
    /// What the last request gave, which the host may still be reading.
    reply: CString,
}

impl Session {
    /// A session for the host to own, or null if no thread can be made. `make_answerer` runs on the session's thread.
    fn spawn(make_answerer: fn() -> Box<worker::Answerer>) -> *mut Session {
        let Some(worker) = Worker::spawn(make_answerer) else { return std::ptr::null_mut() };
        Box::into_raw(Box::new(Session { worker, reply: CString::default() }))
    }
}

/// A session with no packs, or null if no thread can be made.
#[unsafe(no_mangle)]
pub extern "C" fn bw_new() -> *mut Session {
    Session::spawn(|| {
        let mut server = Server::default();
        Box::new(move |json| server.request(json))
    })
}

/// The JSON Lines that answer `json`.
///
/// # Safety
/// `session` is null, or from [`bw_new`], not yet freed and in no other call. `json` is null or ends in a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bw_request(session: *mut Session, json: *const c_char) -> *const c_char {
    if json.is_null() {
        return NO_REQUEST.as_ptr();
    }
    // SAFETY: `json` is not null, and the caller promises that it ends in a NUL. The text is copied at once, since
    // `json` may point into the last reply.
    let json = unsafe { CStr::from_ptr(json) }.to_bytes().to_vec();
    // SAFETY: the caller promises that `session` is null or live, and that no other call is using it.
    let Some(session) = (unsafe { session.as_mut() }) else { return NO_SESSION.as_ptr() };
    let Some(lines) = session.worker.ask(json) else { return SESSION_LOST.as_ptr() };
    // JSON escapes any NUL, so this does not fail.
    let Ok(reply) = CString::new(lines) else { return SESSION_LOST.as_ptr() };
    session.reply = reply;
    session.reply.as_ptr()
}

/// Ends a session.
///
/// # Safety
/// As for [`bw_request`]. Neither the session nor its last reply is used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bw_free(session: *mut Session) {
    if !session.is_null() {
        // SAFETY: `session` came from `Box::into_raw`, and the caller does not use it again.
        drop(unsafe { Box::from_raw(session) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_reply() {
        let session = Session::spawn(|| Box::new(|json| if json == b"boom" { panic!() } else { "fine".into() }));
        // SAFETY: the session is live until the last line, and each reply is copied before the next request.
        unsafe {
            let ask = |json: &CStr| CStr::from_ptr(bw_request(session, json.as_ptr())).to_owned();
            assert_eq!(*ask(c"{}"), *c"fine");
            assert_eq!(*ask(c"boom"), *SESSION_LOST);
            assert_eq!(*ask(c"{}"), *SESSION_LOST);
            bw_free(session);
        }
    }

    fn c_type(rust: &str) -> &'static str {
        match rust.trim() {
            "" => "void ",
            "*mut Session" => "bw_session *",
            "*const c_char" => "const char *",
            other => panic!("no C type for `{other}`"),
        }
    }

    /// The C prototype of a Rust signature that runs from the function's name to its `{`.
    fn c_prototype(signature: &str) -> String {
        let (name, rest) = signature.split_once('(').unwrap();
        let (rust_parameters, rust_result) = rest.split_once(')').unwrap();
        let mut parameters = Vec::new();
        for parameter in rust_parameters.split_terminator(", ") {
            let (parameter_name, rust_type) = parameter.split_once(": ").unwrap();
            parameters.push(format!("{}{parameter_name}", c_type(rust_type)));
        }
        if parameters.is_empty() {
            parameters.push("void".to_owned());
        }
        let result = c_type(rust_result.trim_matches([' ', '-', '>', '{']));
        format!("{result}{name}({});", parameters.join(", "))
    }

    #[test]
    fn the_header_declares_what_is_exported() {
        let mut exported = Vec::new();
        for line in include_str!("lib.rs").lines() {
            if let Some((_, signature)) = line.split_once("extern \"C\" fn ") {
                exported.push(c_prototype(signature));
            }
        }
        let declared: Vec<&str> = include_str!("../bosswright.h").lines().filter(|line| line.ends_with(");")).collect();
        assert_eq!(exported, declared);
    }
}
