//! Writing a file that the user named: whole or not at all.

use std::{io::Write, path::Path};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, ErrorKind, Result};

/// Fails if `path` plainly can't be written, so that the user learns it before the work is done.
pub fn check_destination(path: &Path) -> Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let why = match folder {
        _ if path.is_dir() => "it is a folder".to_owned(),
        // Replacing a device such as /dev/null would break the computer.
        _ if path.exists() && !path.is_file() => "it is not an ordinary file".to_owned(),
        Some(folder) if !folder.is_dir() => format!("there is no folder {}", folder.display()),
        _ => return Ok(()),
    };
    Err(Error {
        kind: ErrorKind::BadInput,
        ..Error::unwritable(path, &why)
    })
}

/// What is there is replaced only once the file is committed.
pub fn start_writing(path: &Path) -> Result<AtomicWriteFile> {
    check_destination(path)?;
    // A link is followed, not replaced.
    let file = path.canonicalize().unwrap_or_else(|_| path.into());
    AtomicWriteFile::open(file).map_err(|cause| Error::unwritable(path, &cause))
}

pub fn save(path: &Path, contents: &[u8]) -> Result<()> {
    let mut file = start_writing(path)?;
    let written = file.write_all(contents).and_then(|()| file.commit());
    written.map_err(|cause| Error::unwritable(path, &cause))
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, os::unix};

    use super::*;

    #[test]
    fn a_link_is_followed_and_what_is_no_file_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link, socket] = ["file", "link", "socket"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        unix::fs::symlink(&file, &link).unwrap();
        save(&link, b"new").unwrap();
        assert_eq!(
            (fs::read(file).unwrap(), link.is_symlink()),
            (b"new".to_vec(), true)
        );

        let _bound = unix::net::UnixListener::bind(&socket).unwrap();
        assert_eq!(save(&socket, b"").unwrap_err().kind, ErrorKind::BadInput);
        assert!(!socket.is_file());
    }
}
