//! Files with holes. A program that opened its log with `>` goes on at its old place after a trim, and leaves one.

use rustix::fs::{SeekFrom, seek};
use std::fs::File;
use std::ops::Range;

/// The parts that hold data, in order. Moves the file's position.
pub fn extents(file: &File, length: u64) -> Vec<Range<u64>> {
    let mut extents = Vec::new();
    let mut at = 0;
    while at < length {
        let start = match seek(file, SeekFrom::Data(at)) {
            Ok(start) if start < length => start,
            Ok(_) | Err(rustix::io::Errno::NXIO) => break,
            // This file system knows no holes.
            Err(_) => at,
        };
        at = seek(file, SeekFrom::Hole(start)).map_or(length, |hole| hole.clamp(start + 1, length));
        extents.push(start..at);
    }
    extents
}

/// The bytes that a file really holds. One that is all hole counts in full, since nothing shows that it was trimmed.
pub fn size(file: &File, length: u64) -> u64 {
    match extents(file, length)
        .iter()
        .map(|extent| extent.end - extent.start)
        .sum()
    {
        0 => length,
        bytes => bytes,
    }
}

/// Where the text begins, after a hole and the zeros that fill up its block. Moves the file's position.
pub fn start_of_text(file: &File, length: u64) -> std::io::Result<u64> {
    let Some(first) = extents(file, length).into_iter().next() else {
        return Ok(0);
    };
    let mut block = vec![0; (first.end - first.start).min(128 << 10) as usize];
    let read = std::os::unix::fs::FileExt::read_at(file, &mut block, first.start)?;
    Ok(first.start + block[..read].iter().take_while(|byte| **byte == 0).count() as u64)
}
