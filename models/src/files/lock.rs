use super::Output;
use evalsmith_engine::{Error, ErrorKind};
use same_file::Handle;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Keeps other runs from working towards the same file. The system lifts it if the process is killed.
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    /// Takes the lock on `out`, or fails at once if another run has it.
    pub fn take(out: &Path) -> Result<Lock, Error> {
        let path = Lock::path(out);
        let failed = |error| Output::failure(out, &error);
        loop {
            let file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)
                .map_err(failed)?;
            // Some network file systems have no locks, which is no reason to refuse to work.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Err(Error::at(out.display(), "another run is writing it")
                    .with_kind(ErrorKind::Conflict));
            }
            // The last holder may have removed the file between our opening it and locking it.
            let mut held = Handle::from_file(file).map_err(failed)?;
            if Handle::from_path(&path).is_ok_and(|named| named == held) {
                let file = held.as_file_mut();
                file.set_len(0)
                    .and_then(|()| write!(file, "{}", std::process::id()))
                    .map_err(failed)?;
                return Ok(Lock { path, _held: held });
            }
        }
    }

    /// Removes the file of this process's lock on `out`, if it has one, before an exit that runs no destructor.
    pub fn remove_own(out: &Path) {
        let path = Lock::path(out);
        if fs::read_to_string(&path).is_ok_and(|holder| holder == std::process::id().to_string()) {
            let _ = fs::remove_file(path);
        }
    }

    /// The file that stands for the lock on `out`, however that is spelled.
    fn path(out: &Path) -> PathBuf {
        Output::beside(&Output::target(out), "lock")
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that stays behind is taken over by the next run.
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_has_one_holder_and_leaves_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let first = Lock::take(&folder.path().join("model.esm")).unwrap();
        let refusal = Lock::take(&folder.path().join("./model.esm"))
            .err()
            .unwrap();
        assert_eq!(refusal.kind(), ErrorKind::Conflict);
        drop(first);
        drop(Lock::take(&folder.path().join("model.esm")).unwrap());
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
