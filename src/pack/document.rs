//! A parsed TOML file or sheet that remembers where each value was written.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error_wording;
use super::limits::MAX_NESTING;
use super::overrides::{Override, Step};
use super::{Cell, Diagnostic, Place, Severity, Source};

/// One slip in the syntax often drags more after it, so a long list helps nobody.
const MAX_SYNTAX_ERRORS: usize = 10;
/// How many characters of a user's key or value a message repeats.
const EXCERPT_CHARS: usize = 64;

/// The index of a value in its [`Document`].
pub(crate) type NodeId = usize;
pub(crate) const ROOT: NodeId = 0;

#[derive(Debug, Clone)]
pub(crate) enum Value {
    Text(String),
    Integer(i128),
    Float(f64),
    Boolean(bool),
    /// A date, a time or both, in RFC 3339 form. Only a data file takes one.
    Date(String),
    /// Valid TOML that no key takes, such as a huge number. The text is what messages call the value.
    Unusable(&'static str),
    List(Vec<NodeId>),
    Table(IndexMap<String, NodeId>),
}

/// How much of a value the decoder could read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Health {
    Sound,
    /// Something inside was dropped, so what is left may break rules that the author kept.
    Damaged,
    /// Reported as unreadable, and left out from then on.
    Dropped,
}

/// Where a value was written.
#[derive(Debug, Clone)]
enum Written {
    /// At these bytes of the file.
    File { key: Range<usize>, value: Range<usize> },
    /// In this cell of a sheet.
    Cell(Arc<Cell>),
    /// By the `--set` with this index.
    Override(usize),
}

#[derive(Debug, Clone)]
struct Node {
    parent: Option<(NodeId, Step)>,
    value: Value,
    written: Written,
    health: Health,
    /// The value is empty, and is read as if its key were left out.
    is_absent: bool,
}

impl Node {
    fn empty_table(parent: Option<(NodeId, Step)>, written: Written) -> Node {
        Node { parent, value: Value::Table(IndexMap::new()), written, health: Health::Sound, is_absent: false }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Document {
    source: Source,
    nodes: Vec<Node>,
    /// The text of each `--set` that was written into the document.
    overrides: Vec<String>,
}

impl Document {
    pub(crate) fn parse(file: &str, text: &str) -> Result<Self, Vec<Diagnostic>> {
        let source = Source::new(file, text);
        let (table, errors) = DeTable::parse_recoverable(text);
        if !errors.is_empty() {
            return Err(syntax_faults(&source, errors));
        }
        let mut document = Self::empty(source);
        document.fill(ROOT, DeValue::Table(table.into_inner()), 0)?;
        Ok(document)
    }

    pub(super) fn empty(source: Source) -> Self {
        let root = Node::empty_table(None, Written::File { key: 0..0, value: 0..0 });
        Self { source, nodes: vec![root], overrides: Vec::new() }
    }

    /// Adds a value of a sheet to the table or the list `parent`.
    pub(super) fn add_from_cell(&mut self, parent: NodeId, step: Step, value: Value, cell: Arc<Cell>) -> NodeId {
        let child = self.add_node(parent, step.clone(), Written::Cell(cell));
        self.nodes[child].value = value;
        match (&mut self.nodes[parent].value, step) {
            (Value::Table(table), Step::Key(key)) => _ = table.insert(key, child),
            (Value::List(items), _) => items.push(child),
            _ => {}
        }
        child
    }

    /// Stores `parsed` as the value of the node `id`, adding a node for each value inside.
    fn fill(&mut self, id: NodeId, parsed: DeValue<'_>, depth: usize) -> Result<(), Diagnostic> {
        if depth > MAX_NESTING {
            let message = format!("tables and lists nest past the limit of {MAX_NESTING} levels");
            return Err(Diagnostic::error(message).at(self.place(id)));
        }
        self.nodes[id].value = match parsed {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or(Value::Unusable("a number this large"), Value::Integer),
            DeValue::Float(number) => number.as_str().parse().map_or(Value::Unusable("this number"), Value::Float),
            DeValue::Boolean(flag) => Value::Boolean(flag),
            DeValue::Datetime(date) => Value::Date(date.to_string()),
            DeValue::Array(items) => {
                let mut children = Vec::new();
                for (index, item) in items.into_iter().enumerate() {
                    children.push(self.add_parsed(id, Step::Index(index), item.span(), item, depth + 1)?);
                }
                Value::List(children)
            }
            DeValue::Table(table) => {
                let mut children = IndexMap::new();
                for (key, value) in table {
                    let name = key.get_ref().to_string();
                    let child = self.add_parsed(id, Step::Key(name.clone()), key.span(), value, depth + 1)?;
                    children.insert(name, child);
                }
                Value::Table(children)
            }
        };
        Ok(())
    }

    fn add_parsed(
        &mut self,
        parent: NodeId,
        step: Step,
        key_span: Range<usize>,
        parsed: Spanned<DeValue<'_>>,
        depth: usize,
    ) -> Result<NodeId, Diagnostic> {
        let written = match &self.nodes[parent].written {
            Written::File { .. } => Written::File { key: key_span, value: parsed.span() },
            elsewhere => elsewhere.clone(),
        };
        let child = self.add_node(parent, step, written);
        self.fill(child, parsed.into_inner(), depth)?;
        Ok(child)
    }

    fn add_node(&mut self, parent: NodeId, step: Step, written: Written) -> NodeId {
        self.nodes.push(Node::empty_table(Some((parent, step)), written));
        self.nodes.len() - 1
    }

    /// Writes a `--set` into the tree, making any tables on the way.
    pub(super) fn set(&mut self, change: &Override) -> Result<(), Diagnostic> {
        self.set_at(change.segments(), change)
    }

    /// [`Document::set`] for a path that starts outside this file. `steps` is the part of the path inside the file.
    pub(super) fn set_at(&mut self, steps: &[Step], change: &Override) -> Result<(), Diagnostic> {
        let written = Written::Override(self.overrides.len());
        self.overrides.push(change.to_string());
        let mut id = ROOT;
        for step in steps {
            id = match self.child(id, step) {
                Some(child) => child,
                None => self.add_missing(id, step, &written).map_err(|cause| change.fault(cause))?,
            };
        }
        self.nodes[id].written = written;
        let text = change.value.to_string();
        let value = DeValue::parse(&text).map_err(|error| change.fault(error.message()))?;
        self.fill(id, value.into_inner(), steps.len())
    }

    /// Adds the key that a `--set` names and that `parent` lacks. A `--set` cannot add to a list.
    fn add_missing(&mut self, parent: NodeId, step: &Step, written: &Written) -> Result<NodeId, String> {
        if let Value::List(items) = self.value(parent) {
            let path = self.path(parent);
            return Err(format!("`{path}` is a list of {}; pick an entry with `[n]`, counting from 0", items.len()));
        }
        let Step::Key(key) = step else { return Err(format!("the pack has no list at `{}`", self.path(parent))) };
        let child = self.add_node(parent, step.clone(), written.clone());
        let node = &mut self.nodes[parent];
        if let Value::Table(table) = &mut node.value {
            table.insert(key.clone(), child);
        } else {
            // `attack.mul=2` replaces `attack = 300`.
            node.value = Value::Table(IndexMap::from([(key.clone(), child)]));
            node.written = written.clone();
        }
        Ok(child)
    }

    pub(crate) fn value(&self, id: NodeId) -> &Value {
        &self.nodes[id].value
    }

    pub(crate) fn health(&self, id: NodeId) -> Health {
        self.nodes[id].health
    }

    /// `false` for a value that a `--set` wrote.
    pub(super) fn is_in_file(&self, id: NodeId) -> bool {
        !matches!(self.nodes[id].written, Written::Override(_))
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

    /// A table's keys and values as written, dropped ones included. A value that is not a table has none.
    pub(crate) fn entries(&self, id: NodeId) -> impl Iterator<Item = (&str, NodeId)> {
        let entries = match self.value(id) {
            Value::Table(table) => table.iter(),
            _ => indexmap::map::Iter::default(),
        };
        entries.map(|(key, child)| (key.as_str(), *child))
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
    pub(crate) fn place_of_path(&self, path: &str) -> Place {
        let mut id = ROOT;
        for step in Step::split(path).unwrap_or_default() {
            let Some(child) = self.child(id, &step) else { break };
            id = child;
        }
        self.place(id)
    }

    /// Leaves a value out of later readings, and marks every value around it as damaged.
    pub(super) fn drop_value(&mut self, id: NodeId) {
        self.nodes[id].health = Health::Dropped;
        // A dropped item leaves its list, so that the list's indices match those of the decoded `Vec`.
        if let Some(&(parent, _)) = self.parent(id)
            && let Value::List(items) = &mut self.nodes[parent].value
        {
            items.retain(|&item| item != id);
        }
        let mut inner = id;
        while let Some(&(outer, _)) = self.parent(inner) {
            self.nodes[outer].health = Health::Damaged;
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
            Written::Cell(cell) => self.source.cell(cell),
            Written::Override(index) => Place::of_set(&self.overrides[*index]),
        }
    }

    pub(crate) fn key_place(&self, id: NodeId) -> Place {
        match &self.nodes[id].written {
            Written::File { key, .. } => self.source.span(key.clone()),
            Written::Cell(_) | Written::Override(_) => self.place(id),
        }
    }

    /// A diagnostic at a value, which names the `--set` if one wrote the value.
    pub(crate) fn diagnose(&self, id: NodeId, severity: Severity, message: String) -> Diagnostic {
        let message = match self.nodes[id].written {
            Written::File { .. } | Written::Cell(_) => message,
            Written::Override(index) => format!("`--set {}`: {message}", excerpt(&self.overrides[index])),
        };
        Diagnostic::new(severity, message).at(self.place(id))
    }
}

/// The first few syntax errors, with at most one for each line.
fn syntax_faults(source: &Source, mut errors: Vec<toml::de::Error>) -> Vec<Diagnostic> {
    errors.sort_by_key(|error| error.span().map_or(usize::MAX, |span| span.start));
    let mut faults = Vec::new();
    for error in errors.iter().take(MAX_SYNTAX_ERRORS) {
        faults.push(toml_fault(source, error.message(), error.span()));
        // After a bracket is left open, every line that follows looks wrong.
        if error_wording::is_inside_brackets(error.message()) {
            break;
        }
    }
    faults.dedup_by_key(|fault| fault.place.as_ref().map(|place| place.line));
    faults
}

/// Turns a message and byte span from the `toml` crate into a diagnostic.
pub(crate) fn toml_fault(source: &Source, message: &str, span: Option<Range<usize>>) -> Diagnostic {
    let place = source.span(span.unwrap_or_default());
    let fault = Diagnostic::error(format!("invalid TOML: {}", message.trim_end()));
    let advice_from_line = if place.source_line.contains(['“', '”', '‘', '’']) {
        Some("TOML takes only straight quotes, and this line has curly ones")
    } else if place.source_line.contains('\u{a0}') {
        Some("this line has a no-break space, which TOML does not count as a blank")
    } else {
        None
    };
    let help = error_wording::toml_advice(message, advice_from_line);
    Diagnostic { help: help.map(str::to_owned), ..fault.at(place) }
}

/// As much of a user's key or value as a message should repeat.
pub(crate) fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((end, _)) => Cow::Owned(format!("{}...", &text[..end])),
        None => Cow::Borrowed(text),
    }
}
