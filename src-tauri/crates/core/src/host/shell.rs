//! Writing a command for a user of this computer to type.

use super::HostSystem;

/// The line that this computer's shell splits into exactly `words`.
pub fn command_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    HostSystem::CURRENT.command_line(words)
}

impl HostSystem {
    /// For sh, bash and zsh, or on Windows for PowerShell. cmd reads that line alike unless it
    /// needs single quotes or a quoted program.
    pub fn command_line(self, words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let quote = match self {
            Self::Windows => for_powershell,
            Self::Macos | Self::Linux => for_sh,
        };
        let quoted: Vec<_> = words.into_iter().map(|word| quote(word.as_ref())).collect();
        let line = quoted.join(" ");
        // PowerShell would print a quoted first word rather than run it.
        if self == Self::Windows && line.starts_with(['"', '\'']) {
            format!("& {line}")
        } else {
            line
        }
    }
}

fn for_sh(word: &str) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quoted = quoter.quote(word).expect("only a NUL can be refused");
    quoted.into_owned()
}

/// PowerShell takes curly quotes for straight ones.
const SINGLE_QUOTES: &str = "'‘’‚‛";
const DOUBLE_QUOTES: &str = "\"“”„";

fn for_powershell(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || r"_-./\:=+".contains(c);
    // `-a.b` and `-a:b` are read as a parameter and its value.
    let would_split = word.starts_with('-') && word.contains(['.', ':']);
    // Between double quotes PowerShell acts on `$` and the backtick, and cmd on `%`.
    let stays_text = |c: char| !"$`%".contains(c) && !DOUBLE_QUOTES.contains(c);
    if !word.is_empty() && word.chars().all(is_plain) && !would_split {
        word.into()
    } else if word.chars().all(stays_text) && !word.ends_with('\\') {
        format!("\"{word}\"")
    } else {
        let doubled = word
            .chars()
            .flat_map(|c| std::iter::repeat_n(c, if SINGLE_QUOTES.contains(c) { 2 } else { 1 }));
        format!("'{}'", doubled.collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn windows_gets_the_plainest_form_that_powershell_leaves_alone() {
        for (word, typed) in [
            (r"C:\team\nx.toml", r"C:\team\nx.toml"),
            ("192.0.2.1:5555", "192.0.2.1:5555"),
            ("--for", "--for"),
            ("", r#""""#),
            (r"C:\My Files\it's.toml", r#""C:\My Files\it's.toml""#),
            ("a;b&c,@d", r#""a;b&c,@d""#),
            ("-Dscene.name", r#""-Dscene.name""#),
            (".Main$Inner", "'.Main$Inner'"),
            ("%PATH%", "'%PATH%'"),
            (r"C:\My Files\", r"'C:\My Files\'"),
            ("it's `a` \"b\"", "'it''s `a` \"b\"'"),
            ("“it’s”", "'“it’’s”'"),
        ] {
            let line = HostSystem::Windows.command_line(["nxready", word]);
            assert_eq!(line, format!("nxready {typed}"));
        }
    }

    #[test]
    fn only_powershell_needs_telling_to_run_a_quoted_program() {
        let line = |system: HostSystem| system.command_line(["my tools/adb", "devices"]);
        assert_eq!(line(HostSystem::Windows), r#"& "my tools/adb" devices"#);
        assert_eq!(line(HostSystem::Macos), "'my tools/adb' devices");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_posix_shell_gets_back_the_same_words(words in vec(any::<String>(), 0..4)) {
            let line = HostSystem::Linux.command_line(&words);
            prop_assert_eq!(shlex::split(&line), Some(words));
        }
    }
}
