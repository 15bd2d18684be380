//! Converts an Excel workbook to CSV, so that it is read as any other roster is.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use calamine::{Data, Reader, SheetVisible, Xlsx};

const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// The most cells, empty ones included, between a sheet's first cell and its last.
const MAX_CELLS: usize = 8 << 20;

pub fn first_sheet_as_csv(bytes: &[u8]) -> Result<String> {
    let unpacked_bytes = zip::ZipArchive::new(Cursor::new(bytes))?.decompressed_size();
    ensure!(
        unpacked_bytes.is_none_or(|size| size <= MAX_UNPACKED_BYTES.into()),
        "it holds more than {} MiB, the limit",
        MAX_UNPACKED_BYTES >> 20
    );
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = workbook.sheets_metadata().iter();
    let first_sheet = sheets.find(|sheet| sheet.visible == SheetVisible::Visible);
    let sheet_name = first_sheet.context("it has no sheet")?.name.clone();

    // The cells are read one by one, because a stray one in a far corner would make a grid huge.
    let mut texts = BTreeMap::new();
    let mut cells = workbook.worksheet_cells_reader(&sheet_name)?;
    while let Some(cell) = cells.next_cell()? {
        let text = cell_text(cell.get_value().clone().into());
        if !text.is_empty() {
            texts.insert(cell.get_position(), text);
        }
    }
    let height = texts.keys().map(|&(row, _)| row).max().unwrap_or(0);
    let width = texts.keys().map(|&(_, column)| column).max().unwrap_or(0);
    ensure!(
        (height as usize + 1).saturating_mul(width as usize + 1) <= MAX_CELLS,
        "its first sheet spans more than {MAX_CELLS} cells, which is the limit"
    );

    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::new());
    for row in 0..=height {
        csv.write_record(
            (0..=width).map(|column| texts.remove(&(row, column)).unwrap_or_default()),
        )?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

fn cell_text(value: Data) -> String {
    match value {
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        // In a workbook this is text, but a spreadsheet would run it as a formula in the CSV.
        Data::String(text)
            if text.len() > 1 && text.trim_start().starts_with(['=', '+', '-', '@']) =>
        {
            format!("'{text}")
        }
        other => other.to_string(),
    }
}
