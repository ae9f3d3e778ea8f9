//! A parsed TOML file that remembers where each value was written.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::foreign;
use super::limits::MAX_NESTING;
use super::overrides::{Override, Step};
use super::{Diagnostic, Place, Severity, Source};

/// One slip in the syntax often drags more after it, so a long list helps nobody.
const MAX_SYNTAX_ERRORS: usize = 10;
/// How many characters of a user's key or value a message repeats.
const EXCERPT: usize = 64;

pub(crate) type NodeId = usize;
pub(crate) const ROOT: NodeId = 0;

#[derive(Debug, Clone)]
pub(crate) enum Value {
    Text(String),
    Integer(i128),
    Float(f64),
    Boolean(bool),
    /// Valid TOML that no key takes, such as a date; holds what to call it.
    Unusable(&'static str),
    List(Vec<NodeId>),
    Table(IndexMap<String, NodeId>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Health {
    Sound,
    /// Something inside was dropped, so what is left may break rules that the author kept.
    Damaged,
    /// Reported as unreadable, and left out from then on.
    Dropped,
}

#[derive(Debug, Clone)]
enum Written {
    File {
        key: Range<usize>,
        value: Range<usize>,
    },
    /// By the `--set` with this index.
    Override(usize),
}

#[derive(Debug, Clone)]
struct Node {
    parent: Option<(NodeId, Step)>,
    value: Value,
    written: Written,
    health: Health,
    /// Written empty, where that means left out.
    is_absent: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Document {
    source: Source,
    nodes: Vec<Node>,
    overrides: Vec<String>,
}

impl Document {
    pub(super) fn empty(file: &str, text: &str) -> Self {
        let written = Written::File { key: 0..0, value: 0..0 };
        let root = Node {
            parent: None,
            value: Value::Table(IndexMap::new()),
            written,
            health: Health::Sound,
            is_absent: false,
        };
        Self { source: Source::new(file, text), nodes: vec![root], overrides: Vec::new() }
    }

    pub(crate) fn parse(file: &str, text: &str) -> Result<Self, Vec<Diagnostic>> {
        let mut document = Self::empty(file, text);
        let (table, mut errors) = DeTable::parse_recoverable(text);
        if !errors.is_empty() {
            errors.sort_by_key(|error| error.span().map_or(usize::MAX, |span| span.start));
            let explain = |error: &toml::de::Error| toml_fault(&document.source, error.message(), error.span());
            // After a bracket is left open, every line that follows looks wrong.
            let unclosed = |error: &toml::de::Error| foreign::is_inside_brackets(error.message());
            let telling = errors.iter().position(unclosed).map_or(usize::MAX, |last| last + 1);
            let mut faults: Vec<Diagnostic> = errors.iter().take(telling.min(MAX_SYNTAX_ERRORS)).map(explain).collect();
            faults.dedup_by_key(|fault| fault.place.as_ref().map(|place| place.line));
            return Err(faults);
        }
        document.fill(ROOT, DeValue::Table(table.into_inner()), 0)?;
        Ok(document)
    }

    fn fill(&mut self, id: NodeId, value: DeValue<'_>, depth: usize) -> Result<(), Diagnostic> {
        if depth > MAX_NESTING {
            let message = format!("tables and lists nest past the limit of {MAX_NESTING} levels");
            return Err(Diagnostic::error(message).at(self.place(id)));
        }
        let mut child = |step: Step, key: Range<usize>, value: Spanned<DeValue<'_>>| {
            let written = match self.nodes[id].written {
                Written::File { .. } => Written::File { key, value: value.span() },
                Written::Override(index) => Written::Override(index),
            };
            let child = self.add(id, step, written);
            self.fill(child, value.into_inner(), depth + 1).map(|()| child)
        };
        let value = match value {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or(Value::Unusable("a number this large"), Value::Integer),
            DeValue::Float(number) => number.as_str().parse().map_or(Value::Unusable("this number"), Value::Float),
            DeValue::Boolean(flag) => Value::Boolean(flag),
            DeValue::Datetime(_) => Value::Unusable("a date or time"),
            DeValue::Array(items) => {
                let items = items.into_iter().enumerate().map(|(n, item)| child(Step::Index(n), item.span(), item));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => {
                let entries = table.into_iter().map(|(key, value)| {
                    let name = key.get_ref().to_string();
                    child(Step::Key(name.clone()), key.span(), value).map(|child| (name, child))
                });
                Value::Table(entries.collect::<Result<_, _>>()?)
            }
        };
        self.nodes[id].value = value;
        Ok(())
    }

    fn add(&mut self, parent: NodeId, step: Step, written: Written) -> NodeId {
        let value = Value::Table(IndexMap::new());
        self.nodes.push(Node { parent: Some((parent, step)), value, written, health: Health::Sound, is_absent: false });
        self.nodes.len() - 1
    }

    /// Writes a `--set` into the tree, making any tables on the way.
    pub(super) fn set(&mut self, change: &Override) -> Result<(), Diagnostic> {
        self.set_at(change.segments(), change)
    }

    /// The same, where only `steps` of its path are within this file.
    pub(super) fn set_at(&mut self, steps: &[Step], change: &Override) -> Result<(), Diagnostic> {
        let written = Written::Override(self.overrides.len());
        self.overrides.push(change.to_string());
        let mut id = ROOT;
        for step in steps {
            id = match (self.child(id, step), step) {
                (Some(child), _) => child,
                (None, Step::Key(key)) if !matches!(self.value(id), Value::List(_)) => {
                    let child = self.add(id, step.clone(), written.clone());
                    let node = &mut self.nodes[id];
                    if let Value::Table(table) = &mut node.value {
                        table.insert(key.clone(), child);
                    } else {
                        // `attack.mul=2` replaces `attack = 300`.
                        node.value = Value::Table(IndexMap::from([(key.clone(), child)]));
                        node.written = written.clone();
                    }
                    child
                }
                (None, _) => {
                    let path = self.path(id);
                    return Err(change.fault(match self.value(id) {
                        Value::List(items) => {
                            format!("`{path}` is a list of {}; pick an entry with `[n]`, counting from 0", items.len())
                        }
                        _ => format!("the pack has no list at `{path}`"),
                    }));
                }
            };
        }
        self.nodes[id].written = written;
        let text = change.value.to_string();
        let value = DeValue::parse(&text).map_err(|error| change.fault(error.message()))?;
        self.fill(id, value.into_inner(), steps.len())
    }

    pub(crate) fn value(&self, id: NodeId) -> &Value {
        &self.nodes[id].value
    }

    pub(crate) fn health(&self, id: NodeId) -> Health {
        self.nodes[id].health
    }

    pub(super) fn is_absent(&self, id: NodeId) -> bool {
        self.nodes[id].is_absent
    }

    pub(super) fn mark_absent(&mut self, id: NodeId) {
        self.nodes[id].is_absent = true;
    }

    pub(super) fn parent(&self, id: NodeId) -> Option<&(NodeId, Step)> {
        self.nodes[id].parent.as_ref()
    }

    pub(crate) fn get(&self, id: NodeId, key: &str) -> Option<NodeId> {
        match self.value(id) {
            Value::Table(table) => table.get(key).copied(),
            _ => None,
        }
    }

    pub(crate) fn child(&self, id: NodeId, step: &Step) -> Option<NodeId> {
        match (step, self.value(id)) {
            (Step::Key(key), _) => self.get(id, key),
            (Step::Index(index), Value::List(items)) => items.get(*index).copied(),
            (Step::Index(_), _) => None,
        }
    }

    /// A table's keys and values as written, dropped ones included. Anything else has none.
    pub(crate) fn entries(&self, id: NodeId) -> impl Iterator<Item = (&str, NodeId)> {
        let table = if let Value::Table(table) = self.value(id) { Some(table) } else { None };
        table.into_iter().flatten().map(|(key, child)| (key.as_str(), *child))
    }

    /// The keys of the top-level table `section`.
    pub(crate) fn keys_in(&self, section: &str) -> Vec<&str> {
        match self.get(ROOT, section) {
            Some(table) => self.entries(table).map(|(key, _)| key).collect(),
            None => Vec::new(),
        }
    }

    /// The key that a value is written under. The root and the items of a list have none.
    pub(crate) fn key_of(&self, id: NodeId) -> Option<&str> {
        let (_, step) = self.parent(id)?;
        step.key()
    }

    /// Where the dotted `path` stands. A value that was left out stands at its nearest written parent.
    pub(super) fn place_of_path(&self, path: &str) -> Place {
        let mut id = ROOT;
        for step in Step::split(path).unwrap_or_default() {
            let Some(child) = self.child(id, &step) else { break };
            id = child;
        }
        self.place(id)
    }

    /// Leaves a value out of later readings. It leaves its list, so that indices match the values that are read.
    pub(super) fn drop_value(&mut self, id: NodeId) {
        self.nodes[id].health = Health::Dropped;
        let mut inner = id;
        while let Some(&(outer, _)) = self.parent(inner) {
            let node = &mut self.nodes[outer];
            node.health = Health::Damaged;
            if let (true, Value::List(items)) = (inner == id, &mut node.value) {
                items.retain(|&item| item != id);
            }
            inner = outer;
        }
    }

    /// The dotted path of a value, such as `formations.den.waves[0]`.
    pub(crate) fn path(&self, id: NodeId) -> String {
        self.parent(id).map_or_else(String::new, |(parent, step)| step.appended_to(self.path(*parent)))
    }

    /// Where a value stands. A table with a header stands at its header.
    pub(crate) fn place(&self, id: NodeId) -> Place {
        match &self.nodes[id].written {
            Written::File { value, .. } => self.source.span(value.clone()),
            Written::Override(index) => Place::from_line("--set", &self.overrides[*index], 1, None),
        }
    }

    pub(crate) fn key_place(&self, id: NodeId) -> Place {
        match &self.nodes[id].written {
            Written::File { key, .. } => self.source.span(key.clone()),
            Written::Override(_) => self.place(id),
        }
    }

    /// A diagnostic at a value, which names the `--set` if one wrote the value.
    pub(crate) fn diagnose(&self, id: NodeId, severity: Severity, message: String) -> Diagnostic {
        let message = match self.nodes[id].written {
            Written::File { .. } => message,
            Written::Override(index) => format!("`--set {}`: {message}", excerpt(&self.overrides[index])),
        };
        Diagnostic::new(severity, message).at(self.place(id))
    }
}

/// Turns a message and byte span from the `toml` crate into a diagnostic.
pub(crate) fn toml_fault(source: &Source, message: &str, span: Option<Range<usize>>) -> Diagnostic {
    let place = source.span(span.unwrap_or_default());
    let fault = Diagnostic::error(format!("invalid TOML: {}", message.trim_end()));
    let help = if place.source_line.contains(['“', '”', '‘', '’']) {
        Some("TOML takes only straight quotes, and this line has curly ones")
    } else if place.source_line.contains('\u{a0}') {
        Some("this line has a no-break space, which TOML does not count as a blank")
    } else {
        None
    };
    let help = foreign::toml_advice(message, help);
    Diagnostic { help: help.map(str::to_owned), ..fault.at(place) }
}

/// As much of a user's key or value as a message should repeat.
pub(crate) fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(EXCERPT) {
        Some((end, _)) => Cow::Owned(format!("{}...", &text[..end])),
        None => Cow::Borrowed(text),
    }
}
