//! Plays a Lua boss through the shared C library, beside the host's own Lua 5.4.

use std::ffi::{CStr, c_char, c_void};

#[link(name = "bosswright_ffi", kind = "dylib")]
unsafe extern "C" {
    safe fn bw_new() -> *mut c_void;
    fn bw_request(session: *mut c_void, json: *const c_char) -> *const c_char;
    fn bw_free(session: *mut c_void);
}

struct Session(*mut c_void);

impl Session {
    fn request(&mut self, json: &CStr) -> String {
        // SAFETY: the session lives until `drop`. The reply is never null, and is copied before the next request.
        unsafe { CStr::from_ptr(bw_request(self.0, json.as_ptr())) }.to_string_lossy().into_owned()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `bw_new`, and is not used again.
        unsafe { bw_free(self.0) }
    }
}

fn main() -> mlua::Result<()> {
    let lua = mlua::Lua::new();
    let mut session = Session(bw_new());
    session.request(cr#"{"op":"load","pack":"ember"}"#);
    session.request(cr#"{"op":"start","fight":"anvil_knight","level":40}"#);
    assert!(session.request(cr#"{"op":"play"}"#).contains(r#""outcome":"victory""#));
    assert_eq!(lua.load("return _VERSION").eval::<String>()?, "Lua 5.4");
    Ok(())
}
