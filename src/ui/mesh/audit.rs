//! The audit's counts, each of which turns its overlay on, with the legend and the density histogram.

use egui::{Align2, Color32, Painter, Rect, Sense, Ui, WidgetInfo, accesskit::Role, pos2, vec2};
use rust_i18n::t;

use crate::mesh::audit::{ASSUMED_TEXTURE_PX, Audit, Density};
use crate::mesh::overlay::{LegendEntry, Overlay};
use crate::ui::solid::remark;
use crate::ui::theme;
use crate::ui::widgets::{self, Icon};

/// Returns a triangle to go to: the next faulty one after `picked`.
pub fn show(ui: &mut Ui, audit: &Audit, overlay: &mut Overlay, picked: Option<usize>) -> Option<usize> {
    widgets::heading(ui, &t!("Audit"));
    ui.label(t!("Triangles: %{count}", count = audit.triangles));
    if let Some([min, max]) = audit.uv_range {
        let range = |axis: usize| format!("{:.3} … {:.3}", min[axis], max[axis]);
        remark(ui, &format!("u {},  v {}", range(0), range(1)));
    }
    let rows = [
        (Overlay::MissingUv, t!("Triangles with a corner that has no UV")),
        (Overlay::OutOfRange, t!("Triangles that reach beyond 0..1: fine for a tiling texture, and fatal in an atlas")),
        (Overlay::Flipped, t!("Triangles on which the texture is mirrored")),
        (Overlay::Overlapping, t!("Triangles that share texels with another of their material")),
        (Overlay::Degenerate, t!("Triangles with no area in 3D or in UV space")),
        (Overlay::Islands, t!("Groups of triangles that are joined in both position and UV")),
        (Overlay::AreaStretch, t!("How far a triangle's share of texels is from its share of the surface, at most")),
        (Overlay::AngleStretch, t!("How far an angle differs between the surface and the texture, at most")),
        (Overlay::Density, t!("Texels along one unit of the surface: the median")),
    ];
    egui::Grid::new("audit").spacing([4.0, 2.0]).min_col_width(13.0).show(ui, |ui| {
        for (each, tip) in rows {
            let (name, value) = match (each, each.fault()) {
                (_, Some(fault)) => {
                    if audit.count(fault) == 0 { Icon::Good } else { Icon::Warning }.show(ui);
                    (fault.label().into(), Some(audit.count(fault).to_string()))
                }
                (Overlay::Islands, _) => (t!("Islands"), Some(audit.islands.to_string())),
                (Overlay::AreaStretch, _) => {
                    (t!("Area stretch"), audit.area_stretch.map(|area| format!("{:.2}×", area.max)))
                }
                (Overlay::AngleStretch, _) => {
                    (t!("Angle stretch"), audit.angle_stretch.map(|angle| format!("{:.1}°", angle.max)))
                }
                _ => (t!("Texel density"), audit.density.as_ref().map(|density| format!("{:.1} px", density.median))),
            };
            if each.fault().is_none() {
                ui.label("");
            }
            let button = ui.add(egui::Button::new(&*name).selected(*overlay == each).min_size(vec2(108.0, 0.0)));
            if button.on_hover_text(format!("{tip}\n{}", t!("Click to paint it on the model"))).clicked() {
                *overlay = if *overlay == each { Overlay::None } else { each };
            }
            let value = value.unwrap_or("–".into());
            ui.strong(&value).widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name}: {value}")));
            ui.end_row();
        }
    });
    let fault = overlay.fault().filter(|&fault| audit.count(fault) > 0);
    let fault =
        fault.filter(|_| widgets::button(ui, &t!("Go to the next"), &t!("Pick the next triangle that has this fault")));
    if let Some(density) = &audit.density {
        ui.separator();
        widgets::section(ui, "histogram", &t!("Surface by texel density"), true, |ui| histogram(ui, density));
    }
    let fault = fault?;
    audit.triangles_with(fault).find(|&triangle| Some(triangle) > picked).or_else(|| audit.triangles_with(fault).next())
}

fn histogram(ui: &mut Ui, density: &Density) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 70.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, t!("Texel density histogram")));
    ui.painter().rect_filled(rect, 4.0, theme::palette(ui).well);
    let bins = &density.histogram;
    // An even density is one bar, which should not fill the plot.
    let plot = rect.shrink2(vec2(if bins.len() == 1 { rect.width() * 0.45 } else { 4.0 }, 4.0));
    let (width, tallest) =
        (plot.width() / bins.len() as f32, bins.iter().map(|bin| bin.surface_share).fold(1e-6, f32::max));
    for (at, bin) in bins.iter().enumerate().filter(|(_, bin)| bin.triangles > 0) {
        let (left, height) = (plot.left() + at as f32 * width, (plot.height() * bin.surface_share / tallest).max(1.5));
        let bar = Rect::from_min_max(pos2(left + 0.5, plot.bottom() - height), pos2(left + width - 0.5, plot.bottom()));
        ui.painter().rect_filled(bar, 1.0, theme::palette(ui).accent);
    }
    if let Some(bin) = response.hover_pos().and_then(|pointer| bins.get(((pointer.x - plot.left()) / width) as usize)) {
        let [from, to, percent] = [bin.from, bin.to, bin.surface_share * 100.0].map(|value| format!("{value:.1}"));
        response.on_hover_text_at_pointer(t!(
            "%{from} to %{to} px a unit: %{percent}% of the surface, in %{count} triangles",
            from = from,
            to = to,
            percent = percent,
            count = bin.triangles
        ));
    }
    let [min, max] = [density.min, density.max].map(|value| format!("{value:.1}"));
    remark(ui, &t!("From %{min} to %{max} px a unit", min = min, max = max));
    if density.assumes_size {
        remark(ui, &t!("A material without a texture is taken as %{size} px a side", size = ASSUMED_TEXTURE_PX));
    }
}

/// In the bottom left corner of a view.
pub fn legend(painter: &Painter, rect: Rect, entries: &[LegendEntry]) {
    for (row, LegendEntry { colour: [r, g, b], label }) in entries.iter().rev().enumerate() {
        let middle = rect.left_bottom() + vec2(13.0, -13.0 - 18.0 * row as f32);
        let swatch = Rect::from_center_size(middle, vec2(14.0, 14.0));
        painter.rect(swatch, 2.0, Color32::from_rgb(*r, *g, *b), (1.0, theme::TAG), egui::StrokeKind::Outside);
        widgets::tag(painter, middle + vec2(11.0, 0.0), Align2::LEFT_CENTER, label, theme::CURSOR);
    }
}
