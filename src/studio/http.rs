//! As much HTTP as the page needs: one request a connection, with its length stated.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use crate::pack::limits::MEBIBYTE;

const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 64;
const MAX_BODY_BYTES: usize = 32 * MEBIBYTE;
const PATIENCE: Duration = Duration::from_secs(10);

/// Nothing is loaded from elsewhere, no text can become markup, and no other page may frame or read this one.
const SAFETY_HEADERS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: same-origin\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Cache-Control: no-store\r\n";

/// A request up to its body, which is read only once the request is known to be the page's.
pub(super) struct Head {
    pub(super) method: String,
    pub(super) path: String,
    headers: Vec<(String, String)>,
    /// What was read past the head.
    start_of_body: Vec<u8>,
}

impl Head {
    pub(super) fn read(mut stream: &TcpStream) -> Result<Head, Response> {
        let malformed = || Response::refusal(400, "that is not an HTTP request");
        stream.set_read_timeout(Some(PATIENCE)).map_err(|_| malformed())?;
        let (mut bytes, mut chunk) = (Vec::new(), [0; 4096]);
        while bytes.len() < MAX_HEAD_BYTES {
            let count = stream.read(&mut chunk).ok().filter(|count| *count > 0).ok_or_else(malformed)?;
            bytes.extend_from_slice(&chunk[..count]);
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut request = httparse::Request::new(&mut headers);
            if let httparse::Status::Complete(length) = request.parse(&bytes).map_err(|_| malformed())? {
                let pair = |it: &httparse::Header| (it.name.to_lowercase(), String::from_utf8_lossy(it.value).into());
                return Ok(Head {
                    method: request.method.unwrap_or_default().to_owned(),
                    path: request.path.unwrap_or_default().to_owned(),
                    headers: request.headers.iter().map(pair).collect(),
                    start_of_body: bytes[length..].to_vec(),
                });
            }
        }
        Err(Response::refusal(431, "the request's head is too long"))
    }

    /// Every value of a header. `name` is in lower case.
    pub(super) fn values(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|(known, _)| known == name).map(|(_, value)| value.as_str()).collect()
    }

    pub(super) fn body(self, stream: &TcpStream) -> Result<Vec<u8>, Response> {
        let length = if let [length] = self.values("content-length")[..] { length.parse::<usize>().ok() } else { None };
        let length = length.ok_or_else(|| Response::refusal(411, "the request must state its length"))?;
        if length > MAX_BODY_BYTES {
            let limit = MAX_BODY_BYTES / MEBIBYTE;
            return Err(Response::refusal(413, &format!("the request is over the limit of {limit} MiB")));
        }
        let mut body = Vec::new();
        match self.start_of_body.as_slice().chain(stream).take(length as u64).read_to_end(&mut body) {
            Ok(count) if count == length => Ok(body),
            _ => Err(Response::refusal(400, "the request was cut short")),
        }
    }
}

/// Whether the other end has closed the connection. It waits for a millisecond.
pub(super) fn is_abandoned(stream: &TcpStream) -> bool {
    match stream.set_read_timeout(Some(Duration::from_millis(1))).and_then(|()| stream.peek(&mut [0])) {
        Ok(count) => count == 0,
        Err(error) => !matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut),
    }
}

pub(super) struct Response {
    pub(super) status: u16,
    pub(super) media_type: &'static str,
    pub(super) body: Vec<u8>,
}

impl Response {
    pub(super) fn refusal(status: u16, reason: &str) -> Response {
        Response { status, media_type: "text/plain", body: reason.into() }
    }

    pub(super) fn json(text: String) -> Response {
        Response { status: 200, media_type: "application/json", body: text.into() }
    }

    pub(super) fn send(self, mut stream: &TcpStream) -> io::Result<()> {
        let Response { status, media_type, body } = self;
        let head = format!(
            "HTTP/1.1 {status} \r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {}\r\n\
             Connection: close\r\n{SAFETY_HEADERS}\r\n",
            body.len()
        );
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.set_nodelay(true)?;
        stream.write_all(&[head.as_bytes(), &body].concat())?;
        stream.shutdown(Shutdown::Write)?;
        // Closing over unread bytes would reset the connection, and the client would lose a refusal.
        stream.set_read_timeout(Some(Duration::from_millis(200)))?;
        io::copy(&mut stream.take(MAX_HEAD_BYTES as u64), &mut io::sink()).map(drop)
    }
}
