//! As much HTTP as the page needs: one request a connection, with its length stated. A response may come in parts.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use crate::pack::limits::MEBIBYTE;

const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 64;
const MAX_BODY_BYTES: usize = 32 * MEBIBYTE;
const SOCKET_TIMEOUT: Duration = Duration::from_secs(10);
/// How long the rest of a request is waited for, once its response is sent.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(200);

/// Nothing is loaded from elsewhere, no text can become markup, and no other page may frame or read this one.
const SAFETY_HEADERS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: same-origin\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Cache-Control: no-store\r\n";

/// A request's method, path and headers. The body is read later, once the request is known to come from the page.
pub(super) struct Head {
    pub(super) method: String,
    pub(super) path: String,
    /// Names, in lower case, and values.
    headers: Vec<(String, String)>,
    /// What was read past the head.
    start_of_body: Vec<u8>,
}

impl Head {
    fn new(request: &httparse::Request, start_of_body: &[u8]) -> Head {
        let mut headers = Vec::new();
        for header in request.headers.iter() {
            let value = String::from_utf8_lossy(header.value).into_owned();
            headers.push((header.name.to_lowercase(), value));
        }
        Head {
            method: request.method.unwrap_or_default().to_owned(),
            path: request.path.unwrap_or_default().to_owned(),
            headers,
            start_of_body: start_of_body.to_vec(),
        }
    }

    pub(super) fn read(mut stream: &TcpStream) -> Result<Head, Response> {
        let malformed = || Response::refusal(400, "that is not an HTTP request");
        stream.set_read_timeout(Some(SOCKET_TIMEOUT)).map_err(|_| malformed())?;
        let mut bytes = Vec::new();
        let mut chunk = [0; 4096];
        while bytes.len() < MAX_HEAD_BYTES {
            match stream.read(&mut chunk) {
                Ok(0) | Err(_) => return Err(malformed()),
                Ok(count) => bytes.extend_from_slice(&chunk[..count]),
            }
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut request = httparse::Request::new(&mut headers);
            let status = request.parse(&bytes).map_err(|_| malformed())?;
            if let httparse::Status::Complete(head_length) = status {
                return Ok(Head::new(&request, &bytes[head_length..]));
            }
        }
        Err(Response::refusal(431, "the request's head is too long"))
    }

    /// Every value of a header. `name` is in lower case.
    pub(super) fn values(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|(known, _)| known == name).map(|(_, value)| value.as_str()).collect()
    }

    pub(super) fn body(self, stream: &TcpStream) -> Result<Vec<u8>, Response> {
        let no_length = || Response::refusal(411, "the request must state its length");
        let [length] = self.values("content-length")[..] else { return Err(no_length()) };
        let length: usize = length.parse().map_err(|_| no_length())?;
        if length > MAX_BODY_BYTES {
            let limit = MAX_BODY_BYTES / MEBIBYTE;
            return Err(Response::refusal(413, &format!("the request is over the limit of {limit} MiB")));
        }
        let mut body = Vec::new();
        let mut reader = self.start_of_body.as_slice().chain(stream).take(length as u64);
        match reader.read_to_end(&mut body) {
            Ok(count) if count == length => Ok(body),
            _ => Err(Response::refusal(400, "the request was cut short")),
        }
    }
}

/// Whether the other end has closed the connection. The check takes up to a millisecond.
pub(super) fn is_abandoned(stream: &TcpStream) -> bool {
    if stream.set_read_timeout(Some(Duration::from_millis(1))).is_err() {
        return true;
    }
    match stream.peek(&mut [0]) {
        Ok(count) => count == 0,
        Err(error) => !matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut),
    }
}

pub(super) struct Response {
    pub(super) status: u16,
    pub(super) media_type: &'static str,
    pub(super) body: Vec<u8>,
    /// The head and some lines have been sent, and `body` is the rest.
    pub(super) has_begun: bool,
}

impl Response {
    pub(super) fn refusal(status: u16, reason: &str) -> Response {
        Response { status, media_type: "text/plain", body: reason.into(), has_begun: false }
    }

    pub(super) fn json(text: String) -> Response {
        Response { status: 200, media_type: "application/json", body: text.into(), has_begun: false }
    }

    /// Sends one line ahead of the body. Such a response states no length, and ends when the connection does.
    pub(super) fn send_line_ahead(&mut self, stream: &TcpStream, line: &str) -> io::Result<()> {
        let written = self.write(stream, "", format!("{line}\n").as_bytes());
        self.has_begun = true;
        written
    }

    /// Writes `bytes`, after the head if that has not been sent.
    fn write(&self, mut stream: &TcpStream, length_header: &str, bytes: &[u8]) -> io::Result<()> {
        let Response { status, media_type, .. } = self;
        if self.has_begun {
            return stream.write_all(bytes);
        }
        let head = format!(
            "HTTP/1.1 {status} \r\nContent-Type: {media_type}; charset=utf-8\r\n{length_header}\
             Connection: close\r\n{SAFETY_HEADERS}\r\n"
        );
        stream.set_write_timeout(Some(SOCKET_TIMEOUT))?;
        stream.set_nodelay(true)?;
        stream.write_all(&[head.as_bytes(), bytes].concat())
    }

    pub(super) fn send(self, stream: &TcpStream) -> io::Result<()> {
        let length = format!("Content-Length: {}\r\n", self.body.len());
        self.write(stream, &length, &self.body)?;
        stream.shutdown(Shutdown::Write)?;
        // Closing over unread bytes would reset the connection, and the client would lose a refusal.
        stream.set_read_timeout(Some(DRAIN_TIMEOUT))?;
        io::copy(&mut stream.take(MAX_HEAD_BYTES as u64), &mut io::sink())?;
        Ok(())
    }
}
