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
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_integers),
        _ => {
            let number = value.as_f64().filter(|it| value.is_f64() && it.fract() == 0.0 && it.abs() <= MAX_EXACT);
            number.into_iter().for_each(|whole| *value = (whole as i64).into());
        }
    }
}

/// A request that is written as JSON, and its `id` if it has one.
pub(super) fn read_request(line: &[u8]) -> (Result<Request, Error>, Option<Value>) {
    let mut id = None;
    let request = read_fields(line).and_then(|mut fields| {
        id = fields.shift_remove("id");
        fields.values_mut().for_each(make_integers);
        serde_json::from_value(fields.into()).map_err(|error| Error::usage(format!("bad request: {error}")))
    });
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
        let (events, position, changed, notes, printed, debug_output, fault) = Default::default();
        Reply { answer: Err(error), events, position, changed, notes, printed, debug_output, fault }
    }

    /// The object that `serve` writes after the reply's events. `id` is the request's own.
    pub fn to_json(&self, id: Option<Value>) -> Value {
        let mut fields = Fields::from_iter([("ok".to_owned(), self.answer.is_ok().into())]);
        let mut add = |key: &str, value: Option<Value>| fields.extend(value.map(|value| (key.to_owned(), value)));
        add("id", id);
        add("fault", self.fault.as_ref().map(|fault| fault.brief().into()));
        for (key, lines) in [("notes", &self.notes), ("printed", &self.printed)] {
            add(key, (!lines.is_empty()).then(|| json!(lines)));
        }
        match &self.answer {
            // `Done` is no object, and adds no field.
            Ok(answer) => fields
                .extend(serde_json::to_value(answer).and_then(serde_json::from_value::<Fields>).unwrap_or_default()),
            Err(error) => {
                add("error", Some(error.brief().into()));
                add(
                    "diagnostics",
                    error.diagnostics().iter().any(|it| it.file().is_some()).then(|| json!(error.diagnostics())),
                );
            }
        }
        if let Some(position) = &self.position {
            let position = [
                ("round", json!(position.round)),
                ("awaiting", json!(position.awaiting)),
                ("outcome", json!(position.outcome.map(|outcome| outcome.name()))),
                ("events", json!(position.events)),
            ];
            fields.extend(position.map(|(key, value)| (key.to_owned(), value)));
        }
        fields.into()
    }
}
