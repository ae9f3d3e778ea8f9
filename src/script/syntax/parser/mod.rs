//! Reads a file once, giving its syntax tree and the edits to make to it.
//!
//! It accepts all that Luau does and some more, since Luau compiles the file too and words the errors. It runs first
//! because Luau's compiler recurses over its tree with no bound.

mod expressions;
mod newer_lua;
mod statements;
mod types;

use super::deferral::Deferral;
use super::lexer::{Kind, Lexer, Token};
use super::rewrite::Rewrite;
use super::syntax::Block;
use super::{Options, SourceError};

/// Blocks and brackets within one another.
const MAX_NESTING: usize = 256;
/// The height of Luau's tree, in which each operator, suffix and `elseif` of a chain is a level too.
const MAX_HEIGHT: usize = 1000;

pub(super) enum Stop {
    /// Our own message is the one to show.
    Refused(SourceError),
    /// With the offset of a point a few tokens later, which is as far as Luau need read to word the error.
    Unexpected(SourceError, usize),
}

/// The error is boxed to keep the frames of the recursion small.
type Parsed<T = ()> = Result<T, Box<Stop>>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    rewrite: Rewrite,
    deferral: Deferral<'a>,
    nesting: usize,
    /// The level in Luau's tree of what is being read.
    level: usize,
    /// The lowest level that the innermost open node reaches.
    deepest: usize,
}

pub(super) fn parse<'a>(text: &'a str, options: Options<'a>) -> Parsed<(Block<'a>, Rewrite)> {
    let (lexer, rewrite, deferral) = (Lexer::new(text), Rewrite::default(), Deferral::new(text, options.deferred));
    let mut parser = Parser { lexer, rewrite, deferral, nesting: 0, level: 0, deepest: 0 };
    let block = parser.statements()?;
    if parser.lexer.kind != Kind::End {
        return Err(parser.unexpected());
    }
    parser.deferral.drop_unsafe_candidates();
    parser.rewrite.edits.defer(parser.deferral.insertions());
    if options.omits_data {
        parser.rewrite.edits.omit(parser.deferral.constant_tables());
    }
    Ok((block.into(), parser.rewrite))
}

impl<'a> Parser<'a> {
    fn text(&self) -> &'a str {
        self.lexer.token.text
    }

    fn next_text(&self) -> &'a str {
        self.lexer.next().token.text
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.lexer.token;
        self.rewrite.check_name(&token);
        self.lexer = self.lexer.next();
        token
    }

    fn accept(&mut self, text: &str) -> bool {
        (self.text() == text).then(|| self.take()).is_some()
    }

    fn expect(&mut self, text: &str) -> Parsed {
        if self.accept(text) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn name(&mut self) -> Parsed<Token<'a>> {
        if self.lexer.kind == Kind::Name { Ok(self.take()) } else { Err(self.unexpected()) }
    }

    /// One or more of `item`, with commas between.
    fn list<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Box<[T]>> {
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

    fn unexpected(&self) -> Box<Stop> {
        if let Some(advice) = self.newer_lua_advice() {
            return Box::new(Stop::Refused(self.error(advice.to_owned())));
        }
        let end = self.lexer.next().next().next().start;
        Box::new(Stop::Unexpected(self.error("this syntax is not supported".to_owned()), end))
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
    fn below<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.rewrite.nodes += 1;
        let (level, deepest) = (self.level, self.deepest);
        (self.level, self.deepest) = (level + 1, level);
        self.push_down()?;
        let node = read(self);
        (self.level, self.deepest) = (level, deepest.max(self.deepest));
        node
    }

    /// Counts a new parent over what the open node holds so far, as `+ c` puts one over `a + b`.
    fn push_down(&mut self) -> Parsed {
        self.deepest += 1;
        if self.deepest > MAX_HEIGHT { Err(self.too_deep(MAX_HEIGHT, "chained operations")) } else { Ok(()) }
    }
}
