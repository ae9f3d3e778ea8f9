//! Requests and replies as JSON, for the front ends that carry them to another language.

use serde_json::{Value, json};

use super::{Reply, Request, Session};
use crate::battle::Fields;
use crate::engine::Error;
use crate::pack::limits::MEBIBYTE;

pub(crate) const MAX_REQUEST_BYTES: usize = MEBIBYTE;

fn read_fields(line: &[u8]) -> Result<Fields, Error> {
    if line.len() > MAX_REQUEST_BYTES {
        return Err(Error::usage(format!("the request is over the limit of {} MiB", MAX_REQUEST_BYTES / MEBIBYTE)));
    }
    let fields = serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line));
    fields.map_err(|error| Error::usage(format!("a request is one JSON object a line: {error}")))
}

/// Some engines have only one kind of number, and write 3 as `3.0`.
fn make_integers(value: &mut Value) {
    const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match value {
        Value::Array(items) => {
            for item in items {
                make_integers(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                make_integers(field);
            }
        }
        Value::Number(number) if number.is_f64() => {
            let float = number.as_f64().unwrap_or(f64::NAN);
            if float.fract() == 0.0 && float.abs() <= MAX_EXACT {
                *value = (float as i64).into();
            }
        }
        _ => {}
    }
}

/// A request that is written as JSON, and its `id` if it has one.
pub(super) fn read_request(line: &[u8]) -> (Result<Request, Error>, Option<Value>) {
    let mut fields = match read_fields(line) {
        Ok(fields) => fields,
        Err(error) => return (Err(error), None),
    };
    let id = fields.shift_remove("id");
    let mut request = Value::Object(fields);
    make_integers(&mut request);
    let request = serde_json::from_value(request).map_err(|error| Error::usage(format!("bad request: {error}")));
    (request, id)
}

impl Session {
    /// Carries out a request that is written as JSON. It gives the reply, and the request's `id` if it had one.
    pub(crate) fn request_json(&mut self, line: &[u8]) -> (Reply, Option<Value>) {
        let (request, id) = read_request(line);
        match request {
            Ok(request) => (self.request(request), id),
            Err(error) => (self.reply(Err(error)), id),
        }
    }
}

impl Reply {
    /// The reply where there is no session to give one.
    pub(super) fn refusal(error: Error) -> Reply {
        Reply {
            answer: Err(error),
            events: Vec::new(),
            position: None,
            changed: false,
            notes: Vec::new(),
            printed: Vec::new(),
            debug_output: Vec::new(),
            fault: None,
        }
    }

    /// The object that `serve` writes after the reply's events. `id` is the request's own.
    pub fn to_json(&self, id: Option<Value>) -> Value {
        let mut reply = json!({ "ok": self.answer.is_ok() });
        if let Some(id) = id {
            reply["id"] = id;
        }
        if let Some(fault) = &self.fault {
            reply["fault"] = json!(fault.brief());
        }
        if !self.notes.is_empty() {
            reply["notes"] = json!(self.notes);
        }
        if !self.printed.is_empty() {
            reply["printed"] = json!(self.printed);
        }
        match &self.answer {
            Ok(answer) => {
                // An answer is an object with one field, but for `Done`, which adds none.
                if let Value::Object(fields) = json!(answer) {
                    for (key, value) in fields {
                        reply[key] = value;
                    }
                }
            }
            Err(error) => {
                reply["error"] = json!(error.brief());
                if error.diagnostics().iter().any(|diagnostic| diagnostic.file().is_some()) {
                    reply["diagnostics"] = json!(error.diagnostics());
                }
            }
        }
        if let Some(position) = &self.position {
            reply["round"] = json!(position.round);
            reply["awaiting"] = json!(position.awaiting);
            reply["outcome"] = json!(position.outcome.map(|outcome| outcome.name()));
            reply["events"] = json!(position.events);
        }
        reply
    }
}
