//! Files with holes.
//! A program that opened its log with `>` goes on at its old place after a trim, and leaves one.

use rustix::fs::{SeekFrom, seek};
use rustix::io::Errno;
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// Holes come in whole blocks, which ZFS makes this large by default.
const LARGEST_BLOCK: u64 = 128 * 1024;

/// The parts that hold data, in order. Moves the file's position.
pub fn extents(file: &File, length: u64) -> Vec<Range<u64>> {
    let mut extents = Vec::new();
    let mut end = 0;
    while end < length {
        let start = match seek(file, SeekFrom::Data(end)) {
            Ok(start) if start < length => start,
            // No data follows.
            Ok(_) | Err(Errno::NXIO) => break,
            // This file system knows no holes.
            Err(_) => end,
        };
        end = match seek(file, SeekFrom::Hole(start)) {
            Ok(hole) => hole.clamp(start + 1, length),
            Err(_) => length,
        };
        extents.push(start..end);
    }
    extents
}

/// The bytes that a file really holds.
/// One that is all hole counts in full, since nothing shows that it was trimmed.
pub fn size(file: &File, length: u64) -> u64 {
    let mut bytes = 0;
    for extent in extents(file, length) {
        bytes += extent.end - extent.start;
    }
    if bytes == 0 { length } else { bytes }
}

/// Where the text begins, after a hole and the zeros that fill up its block.
/// Moves the file's position.
pub fn start_of_text(file: &File, length: u64) -> std::io::Result<u64> {
    let Some(first) = extents(file, length).into_iter().next() else {
        return Ok(0);
    };
    let mut block = vec![0; LARGEST_BLOCK.min(first.end - first.start) as usize];
    let read = file.read_at(&mut block, first.start)?;
    let zeros = block[..read].iter().take_while(|byte| **byte == 0).count();
    Ok(first.start + zeros as u64)
}
