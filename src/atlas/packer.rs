//! Places rectangles on pages.

use glam::{UVec2, uvec2};

#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub page: usize,
    pub position: UVec2,
    pub turned: bool,
}

/// Rows of rectangles, tallest first. Returns each page's size and each rectangle's spot.
pub fn pack(sizes: &[UVec2], max_side: u32, may_turn: bool) -> (Vec<UVec2>, Vec<Option<Spot>>) {
    let turned = |size: UVec2| may_turn && size.y > size.x;
    let lying = |size: UVec2| if turned(size) { uvec2(size.y, size.x) } else { size };
    let mut order: Vec<usize> = (0..sizes.len()).filter(|&i| sizes[i].max_element() <= max_side).collect();
    order.sort_by_key(|&i| std::cmp::Reverse(lying(sizes[i]).y));
    let area: u64 = order.iter().map(|&i| sizes[i].as_u64vec2().element_product()).sum();
    let widest = order.iter().map(|&i| lying(sizes[i]).x).max().unwrap_or(0);
    let width = (area.isqrt() as u32).clamp(widest, max_side);
    let (mut pages, mut spots) = (Vec::<UVec2>::new(), vec![None; sizes.len()]);
    let mut cursor = UVec2::ZERO;
    for i in order {
        let size = lying(sizes[i]);
        if let Some(page) = pages.last().filter(|_| cursor.x + size.x > width) {
            cursor = uvec2(0, page.y);
        }
        if pages.is_empty() || cursor.y + size.y > max_side {
            pages.push(UVec2::ZERO);
            cursor = UVec2::ZERO;
        }
        let page = pages.len() - 1;
        pages[page] = pages[page].max(cursor + size);
        spots[i] = Some(Spot { page, position: cursor, turned: turned(sizes[i]) });
        cursor.x += size.x;
    }
    (pages, spots)
}
