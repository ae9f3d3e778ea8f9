//! A session that speaks JSON and begins with no packs: what `serve` and the C library carry.

use serde_json::Value;

use super::json::read_request;
use super::{Answer, Defaults, Reply, Request, Session};
use crate::engine::Error;

/// Answers JSON requests as `bosswright serve` does. The first is `load`. It stays on its thread.
///
/// ```
/// let mut server = bosswright::session::Server::default();
/// assert_eq!(server.request(br#"{"op": "load", "pack": "retail"}"#), "{\"ok\":true}\n");
/// ```
#[derive(Default)]
pub struct Server {
    session: Option<Session>,
    defaults: Defaults,
}

impl Server {
    pub(crate) fn over(mut session: Option<Session>, defaults: Defaults) -> Server {
        if let Some(session) = &mut session {
            session.defaults = defaults.clone();
        }
        Server { session, defaults }
    }

    /// The JSON Lines that answer one request: the events that it brought about, and then its reply.
    pub fn request(&mut self, json: &[u8]) -> String {
        let (reply, id) = self.reply(json);
        let mut lines = String::new();
        for message in reply.events.iter().chain([&reply.to_json(id)]) {
            lines += &message.to_string();
            lines.push('\n');
        }
        lines
    }

    /// The reply, and the request's `id` if it had one.
    pub(crate) fn reply(&mut self, json: &[u8]) -> (Reply, Option<Value>) {
        if let Some(session) = &mut self.session {
            return session.request_json(json);
        }
        let (request, id) = read_request(json);
        let reply = self.load_first(request).unwrap_or_else(Reply::refusal);
        (reply, id)
    }

    /// Carries out the first request, which must be `load`.
    fn load_first(&mut self, request: Result<Request, Error>) -> Result<Reply, Error> {
        let Request::Load(load) = request? else { return Err(Error::usage("no pack is loaded; send `load` first")) };
        let session = self.session.insert(Session::new(load.loader())?);
        session.defaults = self.defaults.clone();
        session.note_load();
        Ok(session.reply(Ok(Answer::Done)))
    }
}
