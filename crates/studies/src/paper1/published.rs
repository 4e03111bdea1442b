//! The paper's own Tables 2 and 3.

use fewlabel_report::Table;

pub(super) fn ranks() -> Table {
    let mut rows =
        include_str!("../../published/paper1-table2.csv").lines().map(|line| line.split(','));
    let mut table = Table::new(rows.next().into_iter().flatten());
    rows.for_each(|row| table.push(row));
    table
}

/// The file lists the lower triangle row by row, as measure, row, column and p.
pub(super) fn p_values() -> Table {
    let lines = include_str!("../../published/paper1-table3.csv").lines().skip(1);
    let cells: Vec<Vec<&str>> = lines.map(|line| line.split(',').collect()).collect();
    let rows: Vec<&[Vec<&str>]> = cells.chunk_by(|a, b| a[..2] == b[..2]).collect();
    let columns = rows.last().into_iter().flat_map(|row| row.iter().map(|cell| cell[2]));
    let mut table = Table::new(["measure", "strategy"].into_iter().chain(columns));
    for row in rows {
        table.push([row[0][0], row[0][1]].into_iter().chain(row.iter().map(|cell| cell[3])));
    }
    table
}
