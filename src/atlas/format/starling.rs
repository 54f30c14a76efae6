//! Starling's and Sparrow's XML. A turned frame's size is given as it lies on the page.

use std::fmt::Write;

use glam::{DVec2, Vec2Swizzles, dvec2};
use html_escape::encode_double_quoted_attribute as escaped;
use roxmltree::{Document, Node, ParsingOptions};

use super::region::{Geometry, clockwise_if, in_frame};
use super::{Descriptor, ReadError, Region, Sheet, numbers};

pub fn read(text: &str) -> Result<Descriptor, ReadError> {
    if !text.contains("<TextureAtlas") {
        return Err(ReadError::NotAnAtlas("the XML has no TextureAtlas element".into()));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        Document::parse_with_options(text, options).map_err(|error| format!("the XML cannot be read: {error}"))?;
    let root = document.root_element();
    let regions = root.children().filter(|node| node.has_tag_name("SubTexture")).map(|node| {
        let nameless = || format!("line {}: a SubTexture has no name", document.text_pos_at(node.range().start).row);
        let name = node.attribute("name").ok_or_else(nameless)?;
        region(name, node).map_err(in_frame(name))
    });
    let mut regions: Vec<Region> = regions.collect::<Result<_, _>>()?;
    if regions.is_empty() {
        return Err(ReadError::NotAnAtlas("the XML has no SubTexture elements".into()));
    }
    if document.descendants().any(|node| node.is_comment() && node.text().is_some_and(|text| text.contains("Adobe"))) {
        spread_pivots(&mut regions);
    }
    let sheet = Sheet {
        image: root.attribute("imagePath").filter(|image| !image.is_empty()).map(Into::into),
        size_px: pair(root, "width", "height")?.map(|size| size.as_uvec2()),
        premultiplied: flag(root, "premultipliedAlpha"),
        regions,
        ..Sheet::default()
    };
    Ok(Descriptor { sheets: vec![sheet], related: Vec::new() })
}

fn region(name: &str, node: Node) -> Result<Region, String> {
    let position = pair(node, "x", "y")?.unwrap_or_default();
    let lying = pair(node, "width", "height")?.ok_or("`width` and `height` are missing")?;
    let rotated = flag(node, "rotated") == Some(true);
    let size = if rotated { lying.yx() } else { lying };
    let (margin, source) = match pair(node, "frameWidth", "frameHeight")? {
        Some(source) if source.min_element() > 0.0 => (-pair(node, "frameX", "frameY")?.unwrap_or_default(), source),
        _ => (DVec2::ZERO, size),
    };
    let mut region = Region::checked(name, Geometry { position, size, turn: clockwise_if(rotated), margin, source })?;
    region.set_pivot(pair(node, "pivotX", "pivotY")?.map(|pivot| pivot / source));
    region.set_borders(node.attribute("borders").and_then(numbers));
    Ok(region)
}

/// Adobe Animate gives a pivot only to the first frame of `walk0000`, `walk0001` and so on.
fn spread_pivots(regions: &mut [Region]) {
    let mut pivots_px = foldhash::HashMap::default();
    for Region { name, frame, pivot, .. } in regions {
        let (animation, size) = (name.trim_end_matches(|c: char| c.is_ascii_digit()), frame.source_px.as_vec2());
        match pivot {
            Some(pivot) => _ = pivots_px.insert(animation, *pivot * size),
            None => *pivot = pivots_px.get(animation).map(|pivot_px| pivot_px / size),
        }
    }
}

/// Two attributes, if either is there. The other is then 0, as in Starling.
fn pair(node: Node, x: &str, y: &str) -> Result<Option<DVec2>, String> {
    let number = |key: &str| {
        let text = node.attribute(key).unwrap_or("0");
        numbers(text).map(|[number]| number).ok_or_else(|| format!("`{key}` is \"{text}\", which is not a number"))
    };
    Ok(Some(dvec2(number(x)?, number(y)?)).filter(|_| node.has_attribute(x) || node.has_attribute(y)))
}

fn flag(node: Node, key: &str) -> Option<bool> {
    node.attribute(key).map(|text| text.eq_ignore_ascii_case("true") || text == "1")
}

pub fn write(sheet: &Sheet) -> String {
    let image = escaped(sheet.image.as_deref().unwrap_or_default());
    let ([width, height], premultiplied) =
        (sheet.size_px.unwrap_or_default().to_array(), sheet.premultiplied == Some(true));
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    _ = writeln!(
        xml,
        r#"<TextureAtlas imagePath="{image}" width="{width}" height="{height}" premultipliedAlpha="{premultiplied}">"#
    );
    for Region { name, frame, pivot, borders_px, .. } in &sheet.regions {
        let ([x, y], [width, height]) = (frame.position_px.to_array(), frame.on_page().size.to_array());
        _ = write!(
            xml,
            r#"    <SubTexture name="{}" x="{x}" y="{y}" width="{width}" height="{height}""#,
            escaped(name)
        );
        if frame.turn.is_sideways() {
            xml += r#" rotated="true""#;
        }
        if frame.is_trimmed() {
            let ([x, y], [width, height]) = ((-frame.kept.min.as_ivec2()).to_array(), frame.source_px.to_array());
            _ = write!(xml, r#" frameX="{x}" frameY="{y}" frameWidth="{width}" frameHeight="{height}""#);
        }
        if let Some(pivot) = pivot.map(|pivot| pivot * frame.source_px.as_vec2()) {
            _ = write!(xml, r#" pivotX="{}" pivotY="{}""#, pivot.x, pivot.y);
        }
        if let Some([left, top, right, bottom]) = borders_px {
            _ = write!(xml, r#" borders="{left} {top} {right} {bottom}""#);
        }
        xml += "/>\n";
    }
    xml + "</TextureAtlas>\n"
}
