//! A parsed command line.

/// Pipelines in order, each with the condition on which it runs.
pub type List = Vec<(Join, Pipeline)>;

#[derive(Clone, Copy)]
pub enum Join {
    Always,
    And,
    Or,
}

pub struct Pipeline {
    pub negated: bool,
    pub commands: Vec<Command>,
}

pub struct Command {
    pub body: Body,
    pub redirects: Vec<Redirect>,
}

pub enum Body {
    Simple {
        assignments: Vec<(String, Word)>,
        words: Vec<Word>,
    },
    Group(List),
    If {
        condition: List,
        then: List,
        otherwise: List,
    },
    For {
        name: String,
        items: Vec<Word>,
        body: List,
    },
    While {
        condition: List,
        body: List,
    },
}

pub struct Redirect {
    pub fd: u32,
    pub mode: Mode,
    pub target: Word,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Read,
    Write,
    Append,
    /// `>&N`
    Duplicate,
}

pub type Word = Vec<Part>;

pub struct Part {
    pub quoted: bool,
    pub piece: Piece,
}

pub enum Piece {
    Text(String),
    /// `$NAME`, or `${NAME#PREFIX}` with a plain prefix.
    Variable {
        name: String,
        prefix: String,
    },
    Substitution(List),
}
