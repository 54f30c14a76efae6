//! The `.atlas` text of libGDX and Spine, old and new. Turns are counter-clockwise, and offsets count from the bottom.

use std::fmt::Write;

use glam::{DVec2, dvec2};

use super::region::{Geometry, in_frame};
use super::{Descriptor, ReadError, Region, Sheet, numbers};
use crate::sprite::Declared;
use crate::uv::Turn;

/// Keys that a region may have and a page never does.
const REGION_KEYS: [&str; 7] = ["bounds", "xy", "offsets", "offset", "orig", "rotate", "index"];

/// A line with a name, and the `key: values` lines below it.
struct Block<'a> {
    line: usize,
    name: &'a str,
    entries: foldhash::HashMap<String, &'a str>,
}

pub fn read(text: &str) -> Result<Descriptor, ReadError> {
    let starts_with =
        |line: &str, key: &str| line.split_once(':').is_some_and(|(first, _)| first.trim().eq_ignore_ascii_case(key));
    if !text.split(['\n', '\r']).any(|line| starts_with(line, "bounds") || starts_with(line, "xy")) {
        return Err(ReadError::NotAnAtlas("it is not a JSON object, XML, a property list or libGDX text".into()));
    }
    let mut sheets: Vec<Sheet> = Vec::new();
    // Editors add and strip the blank lines that end a page, so pages are told by their keys.
    for block in blocks(text)? {
        let at_line = |cause: String| format!("line {}: {cause}", block.line);
        let is_region = REGION_KEYS.iter().any(|&key| block.entries.contains_key(key));
        if !is_region && block.name.contains('.') {
            sheets.push(block.sheet().map_err(at_line)?);
            continue;
        }
        let region = block.region().map_err(in_frame(block.name)).map_err(at_line)?;
        let sheet = sheets.last_mut().ok_or_else(|| at_line(format!("\"{}\" comes before any page", block.name)))?;
        sheet.regions.push(region);
    }
    Ok(Descriptor { sheets, related: Vec::new() })
}

fn blocks(text: &str) -> Result<Vec<Block<'_>>, String> {
    let mut blocks: Vec<Block> = Vec::new();
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    for (line, content) in (1..).zip(lines).filter(|(_, content)| !content.is_empty()) {
        match (content.split_once(':'), blocks.last_mut()) {
            (None, _) => blocks.push(Block { line, name: content, entries: Default::default() }),
            (Some((key, values)), Some(block)) => {
                if block.entries.insert(key.trim().to_lowercase(), values.trim()).is_some() {
                    return Err(format!(
                        "line {line}: \"{}\" has `{key}` twice; a name cannot hold a colon",
                        block.name
                    ));
                }
            }
            // A header, which no loader uses.
            (Some(_), None) => {}
        }
        if blocks.len() > crate::sprite::MAX_SPRITES * 2 {
            return Err(format!("its frames are past the limit of {} sprites", crate::sprite::MAX_SPRITES));
        }
    }
    Ok(blocks)
}

impl Block<'_> {
    fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>, String> {
        let read =
            |text: &&str| numbers(text).ok_or_else(|| format!("`{key}` is \"{text}\" and should be {N} numbers"));
        self.entries.get(key).map(read).transpose()
    }

    fn pair(&self, key: &str) -> Result<Option<DVec2>, String> {
        Ok(self.numbers(key)?.map(DVec2::from))
    }

    /// Two pairs, under the new format's one key or the old format's two.
    fn pairs(&self, new: &str, old: [&str; 2]) -> Result<[Option<DVec2>; 2], String> {
        Ok(match self.numbers(new)? {
            Some([a, b, c, d]) => [Some(dvec2(a, b)), Some(dvec2(c, d))],
            None => [self.pair(old[0])?, self.pair(old[1])?],
        })
    }

    fn sheet(&self) -> Result<Sheet, String> {
        Ok(Sheet {
            image: Some(self.name.into()),
            size_px: self.pair("size")?.map(|size| size.as_uvec2()),
            premultiplied: self.entries.get("pma").map(|text| text.eq_ignore_ascii_case("true")),
            filters: self.entries.get("filter").map(|filters| filters.replace(' ', "").into()),
            scale: self.numbers("scale")?.map(|[scale]| scale),
            regions: Vec::new(),
        })
    }

    fn region(&self) -> Result<Region, String> {
        let [Some(position), Some(size)] = self.pairs("bounds", ["xy", "size"])? else {
            return Err("it has neither `bounds` nor `xy` and `size`".into());
        };
        let [offset, source] = self.pairs("offsets", ["offset", "orig"])?;
        let offset = offset.unwrap_or_default();
        let source = source.filter(|&source| source != DVec2::ZERO).unwrap_or(offset + size);
        let margin = dvec2(offset.x, source.y - size.y - offset.y);
        let turn = match &*self.entries.get("rotate").unwrap_or(&"0").to_lowercase() {
            "false" | "0" => Turn::None,
            "true" | "90" => Turn::CounterClockwise,
            "180" => Turn::Half,
            "270" => Turn::Clockwise,
            other => return Err(format!("`rotate` is \"{other}\" and should be true, false, 90, 180 or 270")),
        };
        let index = self.numbers("index")?.filter(|&[index]| index >= 0.0).map(|[index]| index as u32);
        let name = index.map_or(self.name.into(), |index| format!("{}_{index}", self.name));
        let mut region = Region::checked(&name, Geometry { position, size, turn, margin, source })?;
        let content_padding_px = self.numbers("pad")?.map(|sides: [f64; 4]| sides.map(|side| side as i32));
        region.declared = Declared { index, content_padding_px, ..Declared::default() };
        region.set_pivot(self.pair("pivot")?);
        // Splits are measured on the trimmed picture.
        let far = source - size - margin;
        let borders =
            |[left, right, top, bottom]: [f64; 4]| [left + margin.x, top + margin.y, right + far.x, bottom + far.y];
        region.set_borders(self.numbers("split")?.map(borders));
        Ok(region)
    }
}

/// The new format. Frames with borders must be untrimmed.
pub fn write(sheets: &[Sheet]) -> String {
    sheets.iter().map(page).collect::<Vec<_>>().join("\n")
}

fn page(sheet: &Sheet) -> String {
    let (image, size) = (sheet.image.as_deref().unwrap_or_default(), sheet.size_px.unwrap_or_default());
    let premultiplied = sheet.premultiplied == Some(true);
    let filters = sheet.filters.as_deref().unwrap_or("Linear,Linear");
    let mut text = format!("{image}\nsize:{},{}\nfilter:{filters}\npma:{premultiplied}\n", size.x, size.y);
    text.extend(sheet.scale.filter(|&scale| scale != 1.0).map(|scale| format!("scale:{scale}\n")));
    for region @ Region { name, frame, declared, .. } in &sheet.regions {
        let (position, size, source) = (frame.position_px, frame.kept.size, frame.source_px);
        // A sprite that was renamed is no longer one of a numbered series.
        let numbered = declared.index.and_then(|index| Some((name.strip_suffix(&format!("_{index}"))?, index)));
        _ = match numbered.filter(|(stem, _)| !stem.trim().is_empty()) {
            Some((stem, index)) => writeln!(text, "{stem}\nindex:{index}"),
            None => writeln!(text, "{name}"),
        };
        _ = writeln!(text, "bounds:{},{},{},{}", position.x, position.y, size.x, size.y);
        if frame.is_trimmed() {
            _ = writeln!(text, "offsets:{},{},{},{}", frame.kept.min.x, region.far_margin_px().y, source.x, source.y);
        }
        if frame.turn.is_sideways() {
            text += "rotate:true\n";
        }
        if let Some([left, top, right, bottom]) = region.borders_px {
            _ = writeln!(text, "split:{left},{right},{top},{bottom}");
        }
        if let Some([left, right, top, bottom]) = declared.content_padding_px {
            _ = writeln!(text, "pad:{left},{right},{top},{bottom}");
        }
        if let Some(pivot) = region.pivot {
            _ = writeln!(text, "pivot:{},{}", pivot.x, pivot.y);
        }
    }
    text
}
