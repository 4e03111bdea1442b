//! The ZIP archive that an XLSX or ODS file is.

use crate::{Error, limits};
use std::io::{Cursor, Read};
use zip::ZipArchive;

/// Unpacks every part, to count its bytes and to verify its checksum. The sizes that an archive
/// states may be false, and a parser stops before it reaches the checksum.
pub(super) fn check(file: &str, bytes: &[u8]) -> Result<(), Error> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut left = limits::UNPACKED_BYTES;
    for index in 0..archive.len() {
        let Ok(part) = archive.by_index(index) else { continue };
        let size = if part.size() >= left {
            Ok(left)
        } else {
            std::io::copy(&mut part.take(left), &mut std::io::sink())
        };
        left -= size.map_err(|reason| {
            Error::unreadable(
                file,
                format!("this workbook is damaged ({reason}), and its numbers may be wrong"),
            )
            .advise("get another copy of it")
        })?;
        if left == 0 {
            return Err(Error::past_limit(file, limits::UNPACKED_BYTES, "bytes when unpacked"));
        }
    }
    Ok(())
}

pub(super) fn part(bytes: &[u8], name: &str) -> Option<String> {
    std::io::read_to_string(ZipArchive::new(Cursor::new(bytes)).ok()?.by_name(name).ok()?).ok()
}

/// Whether a program wrote the workbook and left the formulas for a spreadsheet to calculate.
pub(super) fn awaits_calculation(bytes: &[u8]) -> bool {
    part(bytes, "xl/workbook.xml").is_some_and(|xml| {
        ["fullCalcOnLoad=\"1\"", "fullCalcOnLoad=\"true\""].iter().any(|flag| xml.contains(flag))
    })
}
