/// Each command in flight is a socket, and macOS starts a program with room for only 256.
pub fn allow_many_sockets() {
    if let Err(error) = rlimit::increase_nofile_limit(4096) {
        log::debug!("The limit on open files stays as it is: {error}");
    }
}
