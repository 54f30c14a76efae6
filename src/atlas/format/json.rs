//! TexturePacker's JSON, as a hash or an array, and Phaser 3's multi-atlas, which wraps the same frames.

use glam::{DVec2, Vec2Swizzles, dvec2};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, json};

use super::region::{Geometry, clockwise_if, in_frame};
use super::{Descriptor, Format, ReadError, Region, Sheet, aseprite};

#[derive(Deserialize)]
struct File {
    frames: Option<Frames>,
    #[serde(default)]
    textures: Vec<Texture>,
    #[serde(default)]
    meta: Meta,
    animations: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Texture {
    frames: Frames,
    #[serde(flatten)]
    meta: Meta,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta {
    app: String,
    image: Option<String>,
    size: Option<Size>,
    /// A number, or its text.
    scale: Value,
    #[serde(rename = "premultipliedAlpha", alias = "premultiplyAlpha")]
    premultiplied: Option<bool>,
    related_multi_packs: Vec<String>,
    slices: Vec<aseprite::Slice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(alias = "name")]
    filename: Option<Value>,
    frame: Rectangle,
    #[serde(default)]
    rotated: bool,
    trimmed: Option<bool>,
    sprite_source_size: Option<Rectangle>,
    source_size: Option<Size>,
    duration: Option<IgnoredAny>,
    pivot: Option<Point>,
    anchor: Option<Point>,
    borders: Option<Borders>,
    scale9_borders: Option<Rectangle>,
    #[serde(default)]
    vertices: Vec<[f64; 2]>,
    #[serde(default)]
    triangles: Vec<[f64; 3]>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Point {
    x: f64,
    y: f64,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: f64,
    h: f64,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Rectangle {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Borders {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

impl Point {
    pub fn get(self) -> DVec2 {
        dvec2(self.x, self.y)
    }
}

impl Rectangle {
    pub fn min(self) -> DVec2 {
        dvec2(self.x, self.y)
    }

    pub fn size(self) -> DVec2 {
        dvec2(self.w, self.h)
    }
}

/// Named entries in the file's order. A map type would drop one of two frames that share a name.
struct Frames(Vec<(String, Entry)>);

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Frames {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list of frames, or frames by name")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(named) = map.next_entry()? {
            self.0.push(named);
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(mut entry) = list.next_element::<Entry>()? {
            let name = match entry.filename.take() {
                Some(Value::String(name)) => name,
                Some(number) => number.to_string(),
                None => self.0.len().to_string(),
            };
            self.0.push((name, entry));
        }
        Ok(self)
    }
}

pub fn read(text: &str) -> Result<Descriptor, ReadError> {
    let file: File = serde_json::from_str(text).map_err(|error| {
        // Animation files have `frames` too, but none whose `frame` is an object.
        let opens_object = |rest: &str| rest.trim_start_matches([':', ' ', '\t', '\r', '\n']).starts_with('{');
        let has_the_look = text.contains("\"frames\"") && text.split("\"frame\"").skip(1).any(opens_object);
        super::unparsed(has_the_look, format!("the JSON cannot be read: {error}"))
    })?;
    let File { frames, textures, meta, animations } = file;
    let mut sheets = Vec::new();
    for texture in textures {
        sheets.push(sheet(texture.frames, &texture.meta)?);
    }
    sheets.extend(frames.map(|frames| sheet(frames, &meta)).transpose()?);
    for region in sheets.iter_mut().flat_map(|sheet| &mut sheet.regions) {
        region.declared.is_animated |= animations.is_some();
    }
    if sheets.iter().all(|sheet| sheet.regions.is_empty()) {
        return Err(ReadError::NotAnAtlas("the JSON lists no frames".into()));
    }
    Ok(Descriptor { sheets, related: meta.related_multi_packs })
}

fn sheet(Frames(entries): Frames, meta: &Meta) -> Result<Sheet, String> {
    let is_aseprite = aseprite::is_app(&meta.app);
    let regions = entries.iter().map(|(name, entry)| region(name, entry, is_aseprite).map_err(in_frame(name)));
    let mut regions: Vec<Region> = regions.collect::<Result<_, _>>()?;
    aseprite::apply_slices(&meta.slices, &mut regions);
    let scale =
        meta.scale.as_f64().or_else(|| meta.scale.as_str()?.trim().parse().ok()).filter(|scale| scale.is_finite());

    Ok(Sheet {
        image: meta.image.clone().filter(|image| !image.is_empty()),
        size_px: meta.size.map(|size| dvec2(size.w, size.h).as_uvec2()),
        // Aseprite has no way to premultiply.
        premultiplied: meta.premultiplied.or(is_aseprite.then_some(false)),
        filters: None,
        scale,
        regions,
    })
}

fn region(name: &str, entry: &Entry, is_aseprite: bool) -> Result<Region, String> {
    let (mut position, mut size) = (entry.frame.min(), entry.frame.size());
    if let Some(kept) = entry.sprite_source_size.map(Rectangle::size) {
        if entry.rotated && size == kept.yx() {
            // Some writers give a turned frame's size as it lies on the page.
            size = kept;
        } else if is_aseprite {
            let padding = aseprite::inner_padding(size, kept);
            (position, size) = (position + padding, size - padding * 2.0);
        }
    }
    let trimmed = entry.trimmed != Some(false);
    let margin = entry.sprite_source_size.filter(|_| trimmed).map_or(DVec2::ZERO, Rectangle::min);
    let source = entry.source_size.filter(|_| trimmed).map_or(margin + size, |size| dvec2(size.w, size.h));
    let turn = clockwise_if(entry.rotated);
    let mut region = Region::checked(name, Geometry { position, size, turn, margin, source })?;
    region.declared.is_animated = entry.duration.is_some();
    region.set_pivot(entry.anchor.or(entry.pivot).map(Point::get));
    region.set_borders(entry.borders.map(|sides| [sides.left, sides.top, sides.right, sides.bottom]));
    if let (None, Some(centre)) = (entry.borders, entry.scale9_borders) {
        region.set_centre(centre.min(), centre.size());
    }
    region.set_polygon(entry.vertices.as_flattened(), entry.triangles.as_flattened())?;
    Ok(region)
}

pub fn write(descriptor: &Descriptor, format: Format) -> Vec<u8> {
    let list = |sheet: &Sheet| sheet.regions.iter().map(|region| entry(region, true)).collect::<Value>();
    let about = |sheet: &Sheet| {
        let (size, scale) = (sheet.size_px.unwrap_or_default(), sheet.scale.unwrap_or(1.0).to_string());
        json!({
            "image": sheet.image,
            "format": "RGBA8888",
            "size": { "w": size.x, "h": size.y },
            "scale": if format == Format::Phaser3 { json!(scale.parse::<serde_json::Number>().ok()) } else { json!(scale) },
            "premultipliedAlpha": sheet.premultiplied,
        })
    };
    let mut file = json!({});
    if format == Format::Phaser3 {
        let texture = |sheet: &Sheet| {
            let mut texture = about(sheet);
            texture["frames"] = list(sheet);
            texture
        };
        file["textures"] = descriptor.sheets.iter().map(texture).collect();
    } else {
        let sheet = &descriptor.sheets[0];
        let hash = || sheet.regions.iter().map(|region| (&region.name, entry(region, false))).collect();
        file["frames"] = if format == Format::JsonArray { list(sheet) } else { hash() };
        file["meta"] = about(sheet);
    }
    file["meta"]["app"] = "uvscope".into();
    if !descriptor.related.is_empty() {
        file["meta"]["related_multi_packs"] = json!(descriptor.related);
    }
    format!("{file:#}\n").into()
}

fn entry(region: &Region, with_name: bool) -> Value {
    let rectangle = |min: glam::UVec2, size: glam::UVec2| json!({ "x": min.x, "y": min.y, "w": size.x, "h": size.y });
    let frame = region.frame;
    let mut entry = if with_name { json!({ "filename": region.name }) } else { json!({}) };
    entry["frame"] = rectangle(frame.position_px, frame.kept.size);
    entry["rotated"] = frame.turn.is_sideways().into();
    entry["trimmed"] = frame.is_trimmed().into();
    entry["spriteSourceSize"] = rectangle(frame.kept.min, frame.kept.size);
    entry["sourceSize"] = json!({ "w": frame.source_px.x, "h": frame.source_px.y });
    // PixiJS and Phaser each have their own key for both of these.
    if let Some(pivot) = region.pivot {
        // By way of text, so that 0.3 is not written as 0.30000001192092896.
        let [x, y] = pivot.to_array().map(|value| value.to_string().parse::<f64>().ok());
        entry["pivot"] = json!({ "x": x, "y": y });
        entry["anchor"] = entry["pivot"].clone();
    }
    if let Some([left, top, right, bottom]) = region.borders_px {
        entry["borders"] = json!({ "left": left, "top": top, "right": right, "bottom": bottom });
        let centre = frame.source_px.saturating_sub(glam::uvec2(left + right, top + bottom));
        entry["scale9Borders"] = rectangle(glam::uvec2(left, top), centre);
    }
    entry
}
