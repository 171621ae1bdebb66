//! adb hands a command to the handset's shell as one string and quotes nothing.

use crate::{Error, Result};

/// Joins words so that the handset's shell splits them into exactly these, empty ones included.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<String> {
    shlex::try_join(words).map_err(|_| Error::BadRequest("an argument holds a NUL byte".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_and_shell_characters_are_quoted() {
        let line = command_line(["setprop", "debug.x", "", "a;b $c"]).unwrap();
        assert_eq!(line, "setprop debug.x '' 'a;b $c'");
    }

    #[test]
    fn nul_is_refused_because_it_would_cut_the_command_short() {
        assert!(matches!(command_line(["a\0b"]), Err(Error::BadRequest(_))));
    }
}
