//! Platform-specific queries and settings for standard input.

use std::fs::File;

/// Returns a duplicate handle to standard input if it is a non-empty regular file.
pub fn try_clone_as_file() -> Option<File> {
    let stdin = std::io::stdin();
    let handle = cfg_select! {
        unix => std::os::fd::AsFd::as_fd(&stdin).try_clone_to_owned(),
        windows => std::os::windows::io::AsHandle::as_handle(&stdin).try_clone_to_owned(),
    };
    let file = File::from(handle.ok()?);
    is_regular_file(&file).then_some(file)
}

/// Whether `file` is a non-empty regular file, as opposed to a pipe or a terminal.
pub fn is_regular_file(file: &File) -> bool {
    // Windows reports a pipe as a file of length 0.
    file.metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}

/// Whether a read from standard input is guaranteed not to block.
pub fn is_ready() -> bool {
    #[cfg(unix)]
    {
        let mut request = libc::pollfd {
            fd: 0,
            events: libc::POLLIN,
            revents: 0,
        };
        // SAFETY: the pointer is to one live `pollfd`.
        unsafe { libc::poll(&mut request, 1, 0) > 0 }
    }
    #[cfg(not(unix))]
    false
}

/// Grows the pipe buffer to 1 MiB, to reduce context switches between the writer and this process.
pub fn grow_pipe_buffer() {
    #[cfg(target_os = "linux")]
    // SAFETY: the call takes no pointer, and fails without effect if descriptor 0 is not a pipe.
    unsafe {
        libc::fcntl(0, libc::F_SETPIPE_SZ, 1 << 20);
    }
}
