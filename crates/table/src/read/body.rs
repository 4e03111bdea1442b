//! Reads the rows of a text, in pieces side by side if it is long.
//!
//! **Invariant:** the rows, their numbers and any error are those of reading the text whole. Pieces
//! are cut at line breaks. A cut inside a cell leaves a quote open, which is a fault, and after any
//! fault the text is read whole. Guarded by `pieces_read_as_the_whole_does`.

use super::builder::Builder;
use super::lines::Lines;
use super::records::Records;
use crate::Error;
use rayon::prelude::*;

/// Few enough to stay in cache. The tests' short texts take several batches too.
const BATCH_CELLS: usize = if cfg!(test) { 8 } else { 1 << 13 };
const LEAST_PIECE_BYTES: usize = 1 << 20;
/// Each piece may grow to the limits before it is refused.
const MOST_PIECES: usize = 8;

/// Adds the rows of `text`, which begins with any title and the header, to an `empty` builder.
pub(super) fn read<'a>(
    empty: Builder<'a>,
    text: &str,
    delimiter: u8,
) -> Result<Builder<'a>, Error> {
    let count = (text.len() / LEAST_PIECE_BYTES).min(rayon::current_num_threads()).min(MOST_PIECES);
    match in_pieces(&empty, text, delimiter, count) {
        Some(builder) => Ok(builder),
        None => Ok(fill(empty, text, delimiter, 0, text.len())?.0),
    }
}

fn in_pieces<'a>(
    empty: &Builder<'a>,
    text: &str,
    delimiter: u8,
    count: usize,
) -> Option<Builder<'a>> {
    // A piece does not know its rows' numbers until those before it are read.
    if count < 2 || empty.skips_rows() {
        return None;
    }
    let next_break = |from: usize| Some(from + memchr::memchr(b'\n', &text.as_bytes()[from..])?);
    let cuts =
        (1..count).map(|cut| next_break(cut * text.len() / count)).collect::<Option<Vec<_>>>()?;
    let header_row = empty.header_row();
    let read_piece = |piece: usize| {
        // Both neighbours get the break, or the parser would drop a byte-order mark after it.
        let start = piece.checked_sub(1).map_or(0, |before| cuts[before]);
        let own = &text[start..cuts.get(piece).map_or(text.len(), |cut| cut + 1)];
        let (rows_before, room) =
            if piece == 0 { (0, text.len()) } else { (header_row - 1, own.len()) };
        let (builder, last_number) = fill(empty.clone(), own, delimiter, rows_before, room).ok()?;
        Some((builder, last_number.checked_sub(header_row)?))
    };
    let pieces: Vec<_> = (0..count).into_par_iter().map(read_piece).collect::<Option<_>>()?;
    let mut pieces = pieces.into_iter();
    let (mut whole, mut rows_under_header) = pieces.next()?;
    for (piece, rows) in pieces {
        whole.append(piece, rows_under_header).ok()?;
        rows_under_header += rows;
    }
    Some(whole)
}

/// Adds the rows of `text`, numbered as if `rows_before` came first, and returns the last number.
/// Makes room for as many rows as `room` bytes would hold.
fn fill<'a>(
    mut builder: Builder<'a>,
    text: &str,
    delimiter: u8,
    rows_before: usize,
    room: usize,
) -> Result<(Builder<'a>, usize), Error> {
    let size = BATCH_CELLS.div_ceil(builder.width().max(1));
    let last_quote = memchr::memrchr(b'"', text.as_bytes()).unwrap_or(0);
    let mut records = Records::new(text, delimiter).after(rows_before);
    let mut batch = Vec::new();
    for number in 0.. {
        records.fill(builder.file(), &mut batch, size)?;
        builder.push_records(&batch)?;
        if batch.len() < size {
            break;
        }
        if number == 0 {
            builder.expect_the_rest(records.bytes_read() as f64 / room as f64);
        }
        if records.bytes_read() > last_quote {
            break;
        }
    }
    let mut lines = Lines::new(text, delimiter, records.bytes_read(), records.last_number());
    while lines.bytes_read < text.len() {
        builder.push_records(&lines.batch(size))?;
    }
    Ok((builder, lines.last_number))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Layout;
    use proptest::prelude::*;

    const CELL: &str = "(\u{feff}?[a1]{0,2}|\"(a|,|\"\"){0,2}\")";
    const ODD_CELL: &str = "(\"\n\"|\"\r\na\n\"|a\"|[\"a,\n]{1,3})";

    fn contents(builder: Builder<'_>) -> String {
        format!("{:?}", builder.finish())
    }

    fn whole_and_in_pieces(rows: &str, count: usize) -> (Option<String>, Option<String>) {
        let (text, layout) = (format!("title\n\nx,y\n{rows}"), Layout::default());
        let empty = Builder::new("", 3, &["x".into(), "y".into()], &layout).unwrap().delimited();
        let pieces = in_pieces(&empty, &text, b',', count);
        let whole = fill(empty, &text, b',', 0, text.len());
        (whole.ok().map(|(builder, _)| contents(builder)), pieces.map(contents))
    }

    fn rows(cell: &str) -> impl Strategy<Value = String> + use<> {
        let rows = format!("({cell},{cell}(\n|\r\n|\r|\r\n\r\n|\n\n)){{12,20}}(1,1\n){{9}}");
        proptest::string::string_regex(&rows).unwrap()
    }

    proptest! {
        #[test]
        fn pieces_read_as_the_whole_does(
            plain in rows(CELL),
            odd in rows(&format!("({}{ODD_CELL})", format!("{CELL}|").repeat(6))),
            count in 2..6usize,
        ) {
            let (whole, pieces) = whole_and_in_pieces(&plain, count);
            prop_assert!(whole.is_some() && pieces == whole);
            let (whole, pieces) = whole_and_in_pieces(&odd, count);
            prop_assert!(pieces.is_none() || pieces == whole);
        }
    }

    #[test]
    fn a_fault_that_shows_only_across_a_cut_is_found() {
        let a_wider_half = "1,2\n".repeat(10) + &"1,2,\n".repeat(10);
        let a_cut_cell_like_the_one_before =
            format!("{}\"a\n\",\"a\n\",1\n1,1\n", "1,1\n".repeat(3));
        for count in 2..20 {
            assert_eq!(whole_and_in_pieces(&a_wider_half, count), (None, None));
            assert_eq!(whole_and_in_pieces(&a_cut_cell_like_the_one_before, count), (None, None));
        }
    }
}
