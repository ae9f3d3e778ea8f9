//! The functions of `bosswright.h`.

mod worker;

use std::ffi::{CStr, CString, c_char};

use bosswright::session::Server;

use self::worker::Worker;

const NO_SESSION: &CStr = c"{\"ok\":false,\"error\":\"the session is null; `bw_new` makes one\"}\n";
const NO_REQUEST: &CStr = c"{\"ok\":false,\"error\":\"the request is null\"}\n";
const LOST: &CStr =
    c"{\"ok\":false,\"error\":\"a bug in Bosswright has ended this session; free it, and please report the request\"}\n";

/// `bw_session`
pub struct Session {
    worker: Worker,
    /// What the last request gave, which the host may still be reading.
    reply: CString,
}

impl Session {
    fn answering(make: fn() -> Box<worker::Answerer>) -> *mut Session {
        let session = Worker::spawn(make).map(|worker| Box::new(Session { worker, reply: CString::default() }));
        session.map_or(std::ptr::null_mut(), Box::into_raw)
    }
}

/// A session with no packs, or null if no thread can be made.
#[unsafe(no_mangle)]
pub extern "C" fn bw_new() -> *mut Session {
    Session::answering(|| {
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
    // SAFETY: the caller vouches for it. It is copied at once, since it may point into the last reply.
    let json = unsafe { CStr::from_ptr(json) }.to_bytes().to_vec();
    // SAFETY: the caller vouches that it is live, and that nothing else is using it.
    let Some(session) = (unsafe { session.as_mut() }) else { return NO_SESSION.as_ptr() };
    // JSON escapes any NUL.
    let Some(reply) = session.worker.ask(json).and_then(|lines| CString::new(lines).ok()) else { return LOST.as_ptr() };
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
        // SAFETY: it came from `Box::into_raw`, and the caller gives it up.
        drop(unsafe { Box::from_raw(session) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_reply() {
        let session = Session::answering(|| Box::new(|json| if json == b"boom" { panic!() } else { "fine".into() }));
        // SAFETY: the session is live until the last line, and each reply is copied before the next request.
        unsafe {
            let ask = |json: &CStr| CStr::from_ptr(bw_request(session, json.as_ptr())).to_owned();
            assert_eq!([ask(c"{}"), ask(c"boom"), ask(c"{}")], [c"fine", LOST, LOST].map(CStr::to_owned));
            bw_free(session);
        }
    }

    fn in_c(rust: &str) -> &'static str {
        match rust.trim() {
            "" => "void ",
            "*mut Session" => "bw_session *",
            "*const c_char" => "const char *",
            other => panic!("no C type for `{other}`"),
        }
    }

    #[test]
    fn the_header_declares_what_is_exported() {
        let signatures = include_str!("lib.rs").lines().filter_map(|line| line.split_once("extern \"C\" fn "));
        let prototypes = signatures.map(|(_, signature)| {
            let (name, rest) = signature.split_once('(').unwrap();
            let (parameters, result) = rest.split_once(')').unwrap();
            let parameters = parameters.split(", ").filter_map(|it| it.split_once(": "));
            let parameters = Vec::from_iter(parameters.map(|(name, kind)| format!("{}{name}", in_c(kind)))).join(", ");
            let result = in_c(result.trim_matches([' ', '-', '>', '{']));
            format!("{result}{name}({});", if parameters.is_empty() { "void" } else { &parameters })
        });
        let declared = include_str!("../bosswright.h").lines().filter(|line| line.ends_with(");"));
        assert_eq!(Vec::from_iter(prototypes), Vec::from_iter(declared));
    }
}
