//! Many shots laid out on one texture, so that they are drawn in one pass.

use glam::{UVec2, uvec2};

use super::GpuError;
use super::shot::Shot;
use crate::progress::Progress;
use crate::threads;

/// As in `shaders/compare.wgsl`.
pub const TILE_PX: u32 = 8;
/// Small enough to stay in a CPU's cache on the software driver, and to be cancelled between.
const SHEET_PX: u32 = 1024;
/// While the GPU draws one sheet, the next are recorded.
const MAX_IN_FLIGHT: usize = 4;

/// A shot, and where it is drawn: on tiles of its own.
pub struct Cell<'a> {
    pub shot: &'a Shot<'a>,
    pub origin_px: UVec2,
    /// Among the shots that the sheets were made of.
    index: usize,
}

#[derive(Default)]
pub struct Sheet<'a> {
    pub cells: Vec<Cell<'a>>,
    pub size_px: UVec2,
}

impl<'a> Sheet<'a> {
    /// As many sheets as the shots need. The tallest go first, so that rows waste little.
    pub fn all(shots: &'a [Shot<'a>]) -> Vec<Self> {
        let room = |shot: &Shot| shot.size_px().map(|side| side.next_multiple_of(TILE_PX));
        let mut order: Vec<(usize, UVec2)> = shots.iter().map(room).enumerate().collect();
        order.sort_by_key(|(_, room)| std::cmp::Reverse(room.y));
        let (mut sheets, mut sheet, mut cursor) = (Vec::new(), Self::default(), UVec2::ZERO);
        for (index, room) in order {
            if cursor.x + room.x > SHEET_PX.max(sheet.size_px.x) {
                cursor = uvec2(0, sheet.size_px.y);
            }
            if cursor.y + room.y > SHEET_PX && !sheet.cells.is_empty() {
                sheets.push(std::mem::take(&mut sheet));
                cursor = UVec2::ZERO;
            }
            sheet.cells.push(Cell { shot: &shots[index], origin_px: cursor, index });
            sheet.size_px = sheet.size_px.max(cursor + room);
            cursor.x += room.x;
        }
        sheets.extend((!sheet.cells.is_empty()).then_some(sheet));
        sheets
    }

    /// A figure for each shot, in their order. `work` gives those of one sheet's cells.
    pub fn measure<T: Clone + Default + Send>(
        shots: &'a [Shot<'a>],
        progress: &Progress,
        work: impl Fn(&Self) -> Result<Vec<T>, GpuError> + Sync,
    ) -> Result<Vec<T>, GpuError> {
        let sheets = Self::all(shots);
        let unless_cancelled = |(): &mut (), sheet: &Self| {
            progress.count_pictures(sheet.cells.len());
            if progress.is_cancelled() { Ok(Vec::new()) } else { work(sheet) }
        };
        let mut figures = vec![T::default(); shots.len()];
        for (sheet, measured) in
            sheets.iter().zip(threads::map(&sheets, threads::cores().clamp(2, MAX_IN_FLIGHT), unless_cancelled))
        {
            sheet.cells.iter().zip(measured?).for_each(|(cell, figure)| figures[cell.index] = figure);
        }
        Ok(figures)
    }
}
