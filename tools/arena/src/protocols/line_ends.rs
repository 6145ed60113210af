use std::io::{self, Read};

/// Reads each CR as LF, for a protocol in which either ends a line and blank lines mean nothing.
pub(super) struct CrAsLf<R>(pub(super) R);

impl<R: Read> Read for CrAsLf<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        buffer[..count]
            .iter_mut()
            .filter(|byte| **byte == b'\r')
            .for_each(|byte| *byte = b'\n');
        Ok(count)
    }
}
