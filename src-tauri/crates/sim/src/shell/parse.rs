//! From a command line to its syntax. Errors are what follows `syntax error: `.

use super::syntax::{Body, Command, Join, List, Mode, Part, Piece, Pipeline, Redirect, Word};

type Parsed<T> = Result<T, String>;

/// The words that end a list when they stand where a command would.
const CLOSERS: [&str; 6] = ["}", "do", "done", "then", "else", "fi"];

pub fn parse(line: &str) -> Parsed<List> {
    let mut parser = Parser { rest: line };
    let list = parser.list()?;
    if parser.rest.is_empty() {
        Ok(list)
    } else {
        Err(parser.unexpected())
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn list(&mut self) -> Parsed<List> {
        let mut list = List::new();
        loop {
            self.skip_newlines();
            let closed = CLOSERS.iter().any(|closer| self.at_keyword(closer));
            if closed || self.rest.is_empty() || self.rest.starts_with(')') {
                return Ok(list);
            }
            list.push((Join::Always, self.pipeline()?));
            while let Some(join) = self.join() {
                self.skip_newlines();
                list.push((join, self.pipeline()?));
            }
            if !self.eat(";") && !self.eat("\n") {
                return Ok(list);
            }
        }
    }

    fn join(&mut self) -> Option<Join> {
        let mut joins = [("&&", Join::And), ("||", Join::Or)].into_iter();
        joins
            .find(|(symbol, _)| self.eat(symbol))
            .map(|(_, join)| join)
    }

    /// A list that has at least one command, and the keyword after it.
    fn list_until(&mut self, keyword: &str) -> Parsed<List> {
        let list = self.list()?;
        if list.is_empty() {
            return Err(self.unexpected());
        }
        self.expect(keyword).map(|()| list)
    }

    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let negated = self.eat_keyword("!");
        let mut commands = vec![self.command()?];
        while !self.rest.starts_with("||") && self.eat("|") {
            self.skip_newlines();
            commands.push(self.command()?);
        }
        Ok(Pipeline { negated, commands })
    }

    fn command(&mut self) -> Parsed<Command> {
        let Some(body) = self.compound()? else {
            return self.simple();
        };
        let mut redirects = Vec::new();
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
        }
        Ok(Command { body, redirects })
    }

    fn compound(&mut self) -> Parsed<Option<Body>> {
        Ok(Some(if self.eat_keyword("{") {
            Body::Group(self.list_until("}")?)
        } else if self.eat_keyword("while") {
            Body::While {
                condition: self.list_until("do")?,
                body: self.list_until("done")?,
            }
        } else if self.eat_keyword("if") {
            let (condition, then) = (self.list_until("then")?, self.list()?);
            let otherwise = if self.eat_keyword("else") {
                self.list()?
            } else {
                List::new()
            };
            self.expect("fi")?;
            Body::If {
                condition,
                then,
                otherwise,
            }
        } else if self.eat_keyword("for") {
            self.skip_blanks();
            let name = self.take_while(is_name_char).to_owned();
            self.expect("in")?;
            let items = std::iter::from_fn(|| self.word().transpose()).collect::<Parsed<_>>()?;
            self.eat(";");
            self.skip_newlines();
            self.expect("do")?;
            Body::For {
                name,
                items,
                body: self.list_until("done")?,
            }
        } else {
            return Ok(None);
        }))
    }

    fn simple(&mut self) -> Parsed<Command> {
        let (mut assignments, mut words, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if let Some(name) = self.assigned_name().filter(|_| words.is_empty()) {
                self.rest = &self.rest[name.len() + 1..];
                assignments.push((name.to_owned(), self.parts()?));
            } else if let Some(word) = self.word()? {
                words.push(word);
            } else if assignments.is_empty() && words.is_empty() && redirects.is_empty() {
                return Err(self.unexpected());
            } else {
                return Ok(Command {
                    body: Body::Simple { assignments, words },
                    redirects,
                });
            }
        }
    }

    fn assigned_name(&self) -> Option<&'a str> {
        let (name, _) = self.rest.split_once('=')?;
        let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
        (starts_well && name.chars().all(is_name_char)).then_some(name)
    }

    fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        self.skip_blanks();
        let fd = self.rest.chars().next().and_then(|c| c.to_digit(10));
        let after_fd = &self.rest[usize::from(fd.is_some())..];
        let symbols = [
            (">>", Mode::Append),
            (">&", Mode::Duplicate),
            (">", Mode::Write),
            ("<", Mode::Read),
        ];
        let Some((symbol, mode)) = symbols.into_iter().find(|(it, _)| after_fd.starts_with(it))
        else {
            return Ok(None);
        };
        self.rest = &after_fd[symbol.len()..];
        let target = self.word()?.ok_or_else(|| self.unexpected())?;
        Ok(Some(Redirect {
            fd: fd.unwrap_or(u32::from(mode != Mode::Read)),
            mode,
            target,
        }))
    }

    fn word(&mut self) -> Parsed<Option<Word>> {
        self.skip_blanks();
        Ok(Some(self.parts()?).filter(|word| !word.is_empty()))
    }

    fn parts(&mut self) -> Parsed<Word> {
        let mut word = Word::new();
        while let Some(c) = self.take_char_if(|c| !ends_word(c)) {
            match c {
                '\'' => {
                    word.push(text(self.take_while(|c| c != '\''), true));
                    self.take_char_if(|_| true).ok_or("no closing quote")?;
                }
                '"' => self.double_quoted(&mut word)?,
                '\\' => match self.take_char_if(|_| true) {
                    Some('\n') => {}
                    escaped => word.push(text(escaped.unwrap_or('\\'), true)),
                },
                c => word.push(self.plain_or_expansion(c, false)?),
            }
        }
        Ok(word)
    }

    fn double_quoted(&mut self, word: &mut Word) -> Parsed<()> {
        word.push(text("", true));
        loop {
            match self.take_char_if(|_| true).ok_or("no closing quote")? {
                '"' => return Ok(()),
                '\\' => match self.take_char_if(|c| "$`\"\\\n".contains(c)) {
                    Some('\n') => {}
                    escaped => word.push(text(escaped.unwrap_or('\\'), true)),
                },
                c => word.push(self.plain_or_expansion(c, true)?),
            }
        }
    }

    fn plain_or_expansion(&mut self, c: char, quoted: bool) -> Parsed<Part> {
        let variable = |name: &str, prefix: &str| Piece::Variable {
            name: name.to_owned(),
            prefix: prefix.to_owned(),
        };
        let piece = match (
            c,
            self.take_char_if(|next| c == '$' && "({?".contains(next)),
        ) {
            ('`', _) => return Err("unexpected '`'".to_owned()),
            ('$', Some('?')) => variable("?", ""),
            ('$', Some('(')) => {
                let list = self.list()?;
                self.eat(")")
                    .then_some(Piece::Substitution(list))
                    .ok_or("unmatched '('")?
            }
            ('$', Some(_)) => {
                let name = self.take_while(is_name_char);
                let strips = self.take_char_if(|c| c == '#').is_some();
                let prefix = self.take_while(|c| strips && !"}*?$#".contains(c));
                self.take_char_if(|c| c == '}').ok_or("bad substitution")?;
                variable(name, prefix)
            }
            ('$', None) if self.rest.starts_with(is_name_char) => {
                variable(self.take_while(is_name_char), "")
            }
            _ => Piece::Text(c.into()),
        };
        Ok(Part { quoted, piece })
    }

    fn at_keyword(&self, keyword: &str) -> bool {
        self.rest
            .strip_prefix(keyword)
            .is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.at_keyword(keyword) && self.eat(keyword)
    }

    fn expect(&mut self, keyword: &str) -> Parsed<()> {
        if self.eat_keyword(keyword) {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.skip_blanks();
        self.rest
            .strip_prefix(symbol)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    /// Skips spaces, tabs and a comment.
    fn skip_blanks(&mut self) {
        self.take_while(|c| c == ' ' || c == '\t');
        if self.rest.starts_with('#') {
            self.take_while(|c| c != '\n');
        }
    }

    fn skip_newlines(&mut self) {
        while self.eat("\n") {}
    }

    fn take_char_if(&mut self, wanted: impl Fn(char) -> bool) -> Option<char> {
        let c = self.rest.chars().next().filter(|&c| wanted(c))?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self
            .rest
            .split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn unexpected(&self) -> String {
        match self.rest.split_whitespace().next() {
            Some(token) => format!("unexpected '{token}'"),
            None => "unexpected EOF".to_owned(),
        }
    }
}

fn text(text: impl Into<String>, quoted: bool) -> Part {
    Part {
        quoted,
        piece: Piece::Text(text.into()),
    }
}

fn ends_word(c: char) -> bool {
    " \t\n;&|<>()".contains(c)
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
