//! Passes over types and attributes. They never run, so nothing in them is a mention.

use super::{Kind, Parsed, Parser};

impl<'a> Parser<'a> {
    /// A name that is being declared, and its type if it has one.
    pub(super) fn binding(&mut self) -> Parsed<&'a str> {
        let name = if self.text() == "..." { self.take() } else { self.name()? };
        self.annotation().map(|()| name.text)
    }

    pub(super) fn annotation(&mut self) -> Parsed {
        if self.accept(":") { self.skip_type() } else { Ok(()) }
    }

    /// The `<T, U>` that may stand here.
    pub(super) fn generics(&mut self) -> Parsed {
        if self.text() == "<" { self.skip_brackets() } else { Ok(()) }
    }

    pub(super) fn attributes(&mut self) -> Parsed {
        while self.accept("@") {
            if self.text() == "[" { self.skip_brackets()? } else { _ = self.name()? }
        }
        Ok(())
    }

    pub(super) fn skip_type(&mut self) -> Parsed {
        loop {
            while self.accept("|") || self.accept("&") || self.accept("...") {}
            self.generics()?;
            if matches!(self.text(), "(" | "{") {
                self.skip_brackets()?;
            } else if self.lexer.kind != Kind::Name {
                self.take();
            } else if !self.accept_typeof()? {
                self.take();
                if self.accept(".") {
                    self.name()?;
                }
                self.generics()?;
                self.accept("...");
            }
            while self.accept("?") {}
            if !self.accept("->") && !matches!(self.text(), "|" | "&") {
                return Ok(());
            }
        }
    }

    fn accept_typeof(&mut self) -> Parsed<bool> {
        let is_here = self.text() == "typeof" && self.next_text() == "(";
        if is_here {
            self.take();
            self.enclosed("(", ")")?;
        }
        Ok(is_here)
    }

    /// From an opening bracket to the one that closes it.
    pub(super) fn skip_brackets(&mut self) -> Parsed {
        self.nested(|parser| {
            parser.take();
            while !matches!(parser.text(), ")" | "}" | "]" | ">") {
                if parser.lexer.kind == Kind::End {
                    return Err(parser.unexpected());
                } else if matches!(parser.text(), "(" | "{" | "[" | "<") {
                    parser.skip_brackets()?;
                } else if !parser.accept_typeof()? {
                    parser.take();
                }
            }
            parser.take();
            Ok(())
        })
    }
}
