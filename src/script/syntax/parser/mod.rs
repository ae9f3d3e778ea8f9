//! Reads a file once, giving its syntax tree and its [`Survey`].
//!
//! The parser accepts all that Luau does and some more, since Luau compiles the file too and words the errors. The
//! parser runs first and limits the file's depth, because Luau's compiler recurses over its tree with no bound.

mod expressions;
mod newer_lua;
mod statements;
mod types;

use super::deferral::Deferral;
use super::lexer::{Kind, Lexer, Token};
use super::locals::Locals;
use super::survey::Survey;
use super::tree::Block;
use super::{Options, SourceError};

/// Blocks and brackets within one another.
const MAX_NESTING: usize = 256;
/// The height of Luau's tree, in which each operator, suffix and `elseif` of a chain is a level too.
const MAX_HEIGHT: usize = 1000;

/// Why parsing stopped.
pub(super) enum Stop {
    /// The parser's own message is the one to show.
    Refused(SourceError),
    /// A syntax error, which Luau words better. Luau needs the first `checked_bytes` of the file for that.
    Unexpected { error: SourceError, checked_bytes: usize },
}

/// The error is boxed to keep the frames of the recursion small.
type Parsed<T = ()> = Result<T, Box<Stop>>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    survey: Survey,
    deferral: Deferral<'a>,
    locals: Locals<'a>,
    /// The offset of the last suffix of the chain that was read last.
    last_suffix_start: usize,
    /// How many blocks and brackets are open.
    nesting: usize,
    /// The level in Luau's tree of what is being read.
    level: usize,
    /// The greatest level that the innermost open node reaches.
    deepest: usize,
}

pub(super) fn parse<'a>(text: &'a str, options: Options<'a>) -> Parsed<(Block<'a>, Survey)> {
    let mut parser = Parser {
        lexer: Lexer::new(text),
        survey: Survey::default(),
        deferral: Deferral::new(text, options.deferred),
        locals: Locals::default(),
        last_suffix_start: 0,
        nesting: 0,
        level: 0,
        deepest: 0,
    };
    let block = parser.statements()?;
    if parser.lexer.kind != Kind::End {
        return Err(parser.unexpected());
    }
    parser.deferral.drop_unsafe_candidates();
    parser.survey.edits.defer(parser.deferral.insertions());
    Ok((block.into(), parser.survey))
}

impl<'a> Parser<'a> {
    /// The text of the current token.
    fn text(&self) -> &'a str {
        self.lexer.token.text
    }

    fn next_text(&self) -> &'a str {
        self.lexer.next().token.text
    }

    /// Returns the current token, and moves past it.
    fn take(&mut self) -> Token<'a> {
        let token = self.lexer.token;
        self.survey.note_token(&token);
        self.lexer = self.lexer.next();
        token
    }

    /// Moves past the current token if it is `text`, and says whether it was.
    fn accept(&mut self, text: &str) -> bool {
        let is_here = self.text() == text;
        if is_here {
            self.take();
        }
        is_here
    }

    fn expect(&mut self, text: &str) -> Parsed {
        if self.accept(text) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn name(&mut self) -> Parsed<Token<'a>> {
        if self.lexer.kind == Kind::Name { Ok(self.take()) } else { Err(self.unexpected()) }
    }

    /// One or more of `item`, with commas between.
    fn comma_list<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Box<[T]>> {
        let mut items = Vec::with_capacity(1);
        loop {
            items.push(item(self)?);
            if !self.accept(",") {
                return Ok(items.into());
            }
        }
    }

    fn error(&self, message: String) -> SourceError {
        SourceError { position: self.lexer.token.position(), message }
    }

    /// The stop for a token that does not belong where it is.
    fn unexpected(&self) -> Box<Stop> {
        if let Some(advice) = self.newer_lua_advice() {
            return Box::new(Stop::Refused(self.error(advice.to_owned())));
        }
        // Luau looks a few tokens past an error to word it.
        let checked_bytes = self.lexer.next().next().next().start;
        let error = self.error("this syntax is not supported".to_owned());
        Box::new(Stop::Unexpected { error, checked_bytes })
    }

    fn too_deep(&self, limit: usize, counted: &str) -> Box<Stop> {
        let message =
            format!("the code is over the limit of {limit} {counted}; move part of it to a local or a function");
        Box::new(Stop::Refused(self.error(message)))
    }

    /// Reads what a block or a bracket holds.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.too_deep(MAX_NESTING, "nested blocks and brackets"));
        }
        self.nesting += 1;
        let inner = read(self);
        self.nesting -= 1;
        inner
    }

    /// Reads a node that is one level further down the tree.
    fn child_node<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.survey.nodes += 1;
        let outer_level = self.level;
        let outer_deepest = self.deepest;
        self.level = outer_level + 1;
        self.deepest = outer_level;
        self.count_parent_node()?;
        let node = read(self);
        self.level = outer_level;
        self.deepest = self.deepest.max(outer_deepest);
        node
    }

    /// Counts a new parent over what the open node holds so far, as `+ c` puts one over `a + b`.
    fn count_parent_node(&mut self) -> Parsed {
        self.deepest += 1;
        if self.deepest > MAX_HEIGHT { Err(self.too_deep(MAX_HEIGHT, "chained operations")) } else { Ok(()) }
    }
}
