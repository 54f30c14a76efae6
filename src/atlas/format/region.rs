//! One named frame, and the checks that turn a file's numbers into it.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use crate::sprite::{Declared, MAX_SIDE_PX};
use crate::uv::{Frame, Rect, Turn};

#[derive(Clone, Debug)]
pub struct Region {
    pub name: String,
    pub frame: Frame,
    /// Whether the source size had to grow to hold the pixels.
    pub overhangs: bool,
    /// As in [`crate::sprite::Sprite`].
    pub pivot: Option<Vec2>,
    pub borders_px: Option<[u32; 4]>,
    pub triangles_px: Option<Arc<[[Vec2; 3]]>>,
    /// What concerns its page is in the [`super::Sheet`].
    pub declared: Declared,
}

/// A frame in a file's own unchecked numbers.
pub(super) struct Geometry {
    pub position: DVec2,
    /// Upright and trimmed.
    pub size: DVec2,
    pub turn: Turn,
    /// What was trimmed from the left and the top.
    pub margin: DVec2,
    pub source: DVec2,
}

impl Region {
    pub fn new(name: String, frame: Frame) -> Self {
        Self {
            name,
            frame,
            overhangs: false,
            pivot: None,
            borders_px: None,
            triangles_px: None,
            declared: Declared::default(),
        }
    }

    pub(super) fn checked(
        name: &str,
        Geometry { position, size, turn, margin, source }: Geometry,
    ) -> Result<Self, String> {
        let (position, size, source) = (position.round(), size.round(), source.round());
        // An offset from the centre can leave half a pixel over.
        let margin = (margin + 1e-3).trunc();
        let start = margin.min(DVec2::ZERO);
        let whole = (margin + size).max(source) - start;
        let limit = f64::from(MAX_SIDE_PX);
        if size.min_element() < 0.0 {
            return Err("its size is negative".into());
        }
        if !(position.min_element() >= 0.0 && position.max_element() <= limit) {
            return Err(format!("at {}, {} it lies outside its page", position.x, position.y));
        }
        if !whole.cmple(DVec2::splat(limit)).all() {
            return Err(format!("{}×{} px is past the limit of {MAX_SIDE_PX} px a side", whole.x, whole.y));
        }
        let kept = Rect { min: (margin - start).as_uvec2(), size: size.as_uvec2() };
        let frame = Frame { position_px: position.as_uvec2(), turn, kept, source_px: whole.as_uvec2() };
        Ok(Self { overhangs: whole != source, ..Self::new(name.into(), frame) })
    }

    /// Sets the pivot, as a fraction of the source, unless it is no number.
    pub(super) fn set_pivot(&mut self, pivot: Option<DVec2>) {
        self.pivot = pivot.map(|pivot| pivot.as_vec2()).filter(|pivot| pivot.is_finite());
    }

    /// Sets the nine-slice borders from left, top, right and bottom.
    pub(super) fn set_borders(&mut self, borders: Option<[f64; 4]>) {
        self.borders_px = borders.map(|sides| sides.map(|side| (side.round() as u32).min(MAX_SIDE_PX)));
    }

    /// Sets the nine-slice borders from the rectangle that stretches.
    pub(super) fn set_centre(&mut self, min: DVec2, size: DVec2) {
        let far = self.frame.source_px.as_dvec2() - min - size;
        self.set_borders(Some([min.x, min.y, far.x, far.y]));
    }

    /// Sets the outline from x, y pairs and triples of indices into them.
    pub(super) fn set_polygon(&mut self, vertices: &[f64], indices: &[f64]) -> Result<(), String> {
        let ((vertices, []), (triples, [])) = (vertices.as_chunks::<2>(), indices.as_chunks::<3>()) else {
            return Err("its polygon has an incomplete vertex or triangle".into());
        };
        let corner = |index: f64| {
            let vertex = vertices.get(index as usize).filter(|_| index >= 0.0).map(|&xy| DVec2::from(xy).as_vec2());
            vertex.filter(|vertex| vertex.is_finite()).ok_or_else(|| format!("its polygon has no vertex {index}"))
        };
        let triangles = triples.iter().map(|&[a, b, c]| Ok([corner(a)?, corner(b)?, corner(c)?]));
        let triangles: Arc<[_]> = triangles.collect::<Result<_, String>>()?;
        self.triangles_px = Some(triangles).filter(|triangles| !triangles.is_empty());
        Ok(())
    }

    /// What was trimmed from the right and the bottom.
    pub(super) fn far_margin_px(&self) -> glam::UVec2 {
        self.frame.source_px - self.frame.kept.max()
    }
}

pub(super) fn clockwise_if(rotated: bool) -> Turn {
    if rotated { Turn::Clockwise } else { Turn::None }
}

/// Says which frame a fault is in.
pub(super) fn in_frame(name: &str) -> impl Fn(String) -> String {
    move |cause| format!("frame \"{name}\": {cause}")
}
