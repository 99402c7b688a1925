//! Reading a file from its end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

/// A file's lines from the last to the first, each with its offset, reading no more than is asked
/// for. Of a line over the limit, only the start is given.
pub struct LinesBackward {
    file: File,
    limit: usize,
    /// The bytes from `start` on that are not given out yet.
    pending: Vec<u8>,
    start: u64,
}

impl LinesBackward {
    pub fn new(file: File, limit: usize) -> io::Result<Self> {
        Ok(Self {
            start: file.metadata()?.len(),
            file,
            limit,
            pending: Vec::new(),
        })
    }

    fn read_more(&mut self) -> io::Result<()> {
        self.pending.truncate(self.limit);
        let unread = usize::try_from(self.start).unwrap_or(usize::MAX);
        let length = self.pending.len().max(4096).min(unread);
        self.start -= length as u64;
        let mut chunk = vec![0; length];
        self.file.seek(SeekFrom::Start(self.start))?;
        self.file.read_exact(&mut chunk)?;
        chunk.append(&mut self.pending);
        self.pending = chunk;
        Ok(())
    }
}

impl Iterator for LinesBackward {
    type Item = io::Result<(u64, Vec<u8>)>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            // `memrchr` first detects the processor's features, which is slow in a virtual machine.
            if let Some(newline) = memchr::arch::all::memchr::One::new(b'\n').rfind(&self.pending) {
                let line = self.pending.split_off(newline + 1);
                self.pending.pop();
                return Some(Ok((self.start + newline as u64 + 1, line)));
            }
            if self.start == 0 {
                if self.pending.is_empty() {
                    return None;
                }
                return Some(Ok((0, std::mem::take(&mut self.pending))));
            }
            if let Err(error) = self.read_more() {
                self.start = 0;
                self.pending.clear();
                return Some(Err(error));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn lines_come_backward_with_their_offsets() {
        let mut file = tempfile::tempfile().unwrap();
        write!(file, "first\n{}\nlast", "x".repeat(100_000)).unwrap();
        let lines: Vec<_> = LinesBackward::new(file, 5000)
            .unwrap()
            .map(Result::unwrap)
            .collect();
        assert_eq!(
            lines.iter().map(|(start, _)| *start).collect::<Vec<_>>(),
            [100_007, 6, 0]
        );
        assert_eq!(
            (&lines[0].1[..], &lines[2].1[..]),
            (&b"last"[..], &b"first"[..])
        );
        assert!(lines[1].1.len() <= 10_000);
    }
}
