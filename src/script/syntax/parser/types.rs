//! Skips types and attributes. Neither ever runs, so neither can hold a mention.

use super::{Kind, Parsed, Parser};

impl<'a> Parser<'a> {
    /// A name that is being declared, and its type if it has one.
    pub(super) fn declared_name(&mut self) -> Parsed<&'a str> {
        let name = if self.text() == "..." { self.take() } else { self.name()? };
        self.skip_annotation()?;
        Ok(name.text)
    }

    /// Skips the `: T` that may stand here.
    pub(super) fn skip_annotation(&mut self) -> Parsed {
        if self.accept(":") { self.skip_type() } else { Ok(()) }
    }

    /// Skips the `<T, U>` that may stand here.
    pub(super) fn skip_generics(&mut self) -> Parsed {
        if self.text() == "<" { self.skip_brackets() } else { Ok(()) }
    }

    /// Skips each `@name` and `@[...]`.
    pub(super) fn skip_attributes(&mut self) -> Parsed {
        while self.accept("@") {
            if self.text() == "[" {
                self.skip_brackets()?;
            } else {
                self.name()?;
            }
        }
        Ok(())
    }

    /// Skips a whole type: simple types joined by `|`, `&` and `->`.
    pub(super) fn skip_type(&mut self) -> Parsed {
        loop {
            while matches!(self.text(), "|" | "&" | "...") {
                self.take();
            }
            self.skip_generics()?;
            self.skip_simple_type()?;
            while self.text() == "?" {
                self.take();
            }
            let continues = self.accept("->") || matches!(self.text(), "|" | "&");
            if !continues {
                return Ok(());
            }
        }
    }

    fn skip_simple_type(&mut self) -> Parsed {
        if matches!(self.text(), "(" | "{") {
            return self.skip_brackets();
        }
        if self.lexer.kind != Kind::Name {
            // `nil`, `true`, `false` or a string.
            self.take();
            return Ok(());
        }
        if self.accept_typeof()? {
            return Ok(());
        }
        // `Name`, `module.Name`, `Name<T>` or `T...`.
        self.take();
        if self.accept(".") {
            self.name()?;
        }
        self.skip_generics()?;
        self.accept("...");
        Ok(())
    }

    /// Reads a `typeof(expression)` if one stands here, and says whether one did.
    fn accept_typeof(&mut self) -> Parsed<bool> {
        let is_here = self.text() == "typeof" && self.next_text() == "(";
        if is_here {
            self.take();
            self.enclosed("(", ")")?;
        }
        Ok(is_here)
    }

    /// Skips from an opening bracket to just past its closing bracket.
    pub(super) fn skip_brackets(&mut self) -> Parsed {
        self.nested(|parser| {
            parser.take();
            while !matches!(parser.text(), ")" | "}" | "]" | ">") {
                if parser.lexer.kind == Kind::End {
                    return Err(parser.unexpected());
                }
                if matches!(parser.text(), "(" | "{" | "[" | "<") {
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
