//! How a command ends. Scripts depend on the codes: `docs/commands.md` lists what each means.

/// From the best to the worst.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Done,
    Preparable,
    CouldNotTell,
    Failed,
    WrongCall,
    /// A wrapped command's own code, or a shell's code for a signal.
    PassedOn(i32),
}

impl Exit {
    pub fn code(self) -> i32 {
        match self {
            Self::Done => 0,
            Self::Failed => 1,
            Self::WrongCall => 2,
            Self::CouldNotTell => 3,
            Self::Preparable => 4,
            Self::PassedOn(code) => code,
        }
    }

    pub fn worst(exits: impl IntoIterator<Item = Self>) -> Self {
        exits.into_iter().max().unwrap_or_default()
    }

    pub fn done_if(has_worked: bool) -> Self {
        if has_worked { Self::Done } else { Self::Failed }
    }

    /// For a caller to which work that `prepare` can do is no failure.
    pub fn allowing_preparable(self) -> Self {
        if self == Self::Preparable {
            Self::Done
        } else {
            self
        }
    }
}
