//! Exit codes. Scripts depend on them: `docs/commands.md` lists what each means.

use nxready_core::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Exit(pub i32);

impl Exit {
    pub const DONE: Self = Self(0);
    pub const FAILED: Self = Self(1);
    pub const COULD_NOT_TELL: Self = Self(3);
}

impl From<u8> for Exit {
    fn from(code: u8) -> Self {
        Self(code.into())
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        error.kind.exit_code().into()
    }
}
