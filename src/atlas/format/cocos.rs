//! The cocos2d property list, formats 0 to 3. Its offsets run from centre to centre with y up.

use glam::{DVec2, dvec2};
use plist::{Dictionary, Value};

use super::region::{Geometry, clockwise_if, in_frame};
use super::{Descriptor, ReadError, Region, Sheet, number_list, numbers};

pub fn read(text: &str) -> Result<Descriptor, ReadError> {
    let has_the_look = text.contains("<key>frames</key>");
    let unparsed = |error| super::unparsed(has_the_look, format!("the property list cannot be read: {error}"));
    descriptor(&Value::from_reader_xml(text.as_bytes()).map_err(unparsed)?)
}

pub fn read_binary(bytes: &[u8]) -> Result<Descriptor, ReadError> {
    let unparsed = |error| ReadError::NotAnAtlas(format!("the property list cannot be read: {error}"));
    descriptor(&Value::from_reader(std::io::Cursor::new(bytes)).map_err(unparsed)?)
}

fn descriptor(root: &Value) -> Result<Descriptor, ReadError> {
    let section = |key: &str| root.as_dictionary()?.get(key)?.as_dictionary();
    let frames = section("frames").filter(|frames| !frames.is_empty());
    let frames = frames.ok_or_else(|| ReadError::NotAnAtlas("the property list has no frames".into()))?;
    let none = Dictionary::new();
    let metadata = Fields(section("metadata").unwrap_or(&none));
    let format = metadata.number("format")?.unwrap_or(0.0);
    if ![0.0, 1.0, 2.0, 3.0].contains(&format) {
        return Err(format!("format {format} is not one of the cocos2d formats 0 to 3").into());
    }
    let mut regions = Vec::new();
    for (name, fields) in frames {
        let fields = Fields(fields.as_dictionary().unwrap_or(&none));
        let region = region(name, fields, format as u8).map_err(in_frame(name))?;
        let aliases =
            fields.0.get("aliases").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_string);
        regions.push(region.clone());
        regions
            .extend(aliases.filter(|alias| alias != name).map(|alias| Region { name: alias.into(), ..region.clone() }));
    }
    let texture = Fields(section("texture").unwrap_or(&none));
    let size = metadata.pair("size")?.or(texture.number("width")?.zip(texture.number("height")?).map(DVec2::from));
    let image = ["textureFileName", "realTextureFileName"].into_iter().find_map(|key| metadata.text(key));
    let premultiplied = metadata.flag("premultiplyAlpha")?;
    let sheet = Sheet {
        image: image.map(Into::into),
        size_px: size.map(|size| size.as_uvec2()),
        premultiplied,
        regions,
        ..Sheet::default()
    };
    Ok(Descriptor { sheets: vec![sheet], related: Vec::new() })
}

fn region(name: &str, fields: Fields, format: u8) -> Result<Region, String> {
    let missing = |key: &str| format!("`{key}` is missing");
    let (position, size, rotated, offset, source);
    if format == 0 {
        let needed = |key: &str| fields.number(key)?.ok_or_else(|| missing(key));
        let or_zero = |x: &str, y: &str| {
            Ok::<_, String>(dvec2(fields.number(x)?.unwrap_or(0.0), fields.number(y)?.unwrap_or(0.0)))
        };
        (position, size) = (dvec2(needed("x")?, needed("y")?), dvec2(needed("width")?, needed("height")?));
        (rotated, offset) = (None, Some(or_zero("offsetX", "offsetY")?));
        source = Some(or_zero("originalWidth", "originalHeight")?.abs());
    } else {
        let [rect_key, rotated_key, offset_key, source_key] = match format {
            3 => ["textureRect", "textureRotated", "spriteOffset", "spriteSourceSize"],
            _ => ["frame", "rotated", "offset", "sourceSize"],
        };
        let [x, y, width, height] = fields.numbers(rect_key)?.ok_or_else(|| missing(rect_key))?;
        // Zwoptex gives `textureRect` the size as it lies, and TexturePacker the upright one.
        (position, size) = (dvec2(x, y), fields.pair("spriteSize")?.unwrap_or(dvec2(width, height)));
        (rotated, offset, source) = (fields.flag(rotated_key)?, fields.pair(offset_key)?, fields.pair(source_key)?);
    }
    let source = source.filter(|source| source.min_element() > 0.0);
    let margin =
        source.map_or(DVec2::ZERO, |source| (source - size) / 2.0 + offset.unwrap_or_default() * dvec2(1.0, -1.0));
    let (turn, source) = (clockwise_if(rotated == Some(true)), source.unwrap_or(size));
    let mut region = Region::checked(name, Geometry { position, size, turn, margin, source })?;
    region.set_pivot(fields.pair("anchor")?.map(|anchor| dvec2(anchor.x, 1.0 - anchor.y)));
    region.set_borders(fields.numbers("borders")?);
    let list = |key: &str| {
        number_list(fields.text(key).unwrap_or_default()).ok_or(format!("`{key}` is not a list of numbers"))
    };
    region.set_polygon(&list("vertices")?, &list("triangles")?)?;
    Ok(region)
}

/// Typed values of a dictionary. A key that is absent gives `None`; a value of the wrong kind, an error.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a Dictionary);

impl<'a> Fields<'a> {
    fn get<T>(self, key: &str, kind: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Option<T>, String> {
        self.0.get(key).map(|value| read(value).ok_or_else(|| format!("`{key}` is not {kind}"))).transpose()
    }

    fn text(self, key: &str) -> Option<&'a str> {
        self.0.get(key)?.as_string().filter(|text| !text.is_empty())
    }

    fn number(self, key: &str) -> Result<Option<f64>, String> {
        self.get(key, "a number", |value| match value {
            Value::String(text) => numbers(text).map(|[number]| number),
            Value::Integer(number) => number.as_signed().map(|number| number as f64),
            _ => value.as_real().filter(|number| number.is_finite()),
        })
    }

    fn flag(self, key: &str) -> Result<Option<bool>, String> {
        self.get(key, "true or false", |value| match value {
            Value::String(text) => text.trim().to_lowercase().parse().ok(),
            Value::Integer(number) => Some(number.as_signed()? != 0),
            _ => value.as_boolean(),
        })
    }

    fn numbers<const N: usize>(self, key: &str) -> Result<Option<[f64; N]>, String> {
        self.get(key, &format!("{N} numbers in braces"), |value| numbers(value.as_string()?))
    }

    fn pair(self, key: &str) -> Result<Option<DVec2>, String> {
        Ok(self.numbers(key)?.map(DVec2::from))
    }
}

pub fn write(sheet: &Sheet) -> Vec<u8> {
    let image = sheet.image.as_deref().unwrap_or_default();
    let metadata = dictionary([
        ("format", 3.into()),
        ("pixelFormat", "RGBA8888".into()),
        ("premultiplyAlpha", (sheet.premultiplied == Some(true)).into()),
        ("realTextureFileName", image.into()),
        ("size", braces(sheet.size_px.unwrap_or_default().into()).into()),
        ("textureFileName", image.into()),
    ]);
    let frames = dictionary(sheet.regions.iter().map(|region| (&*region.name, entry(region))));
    let mut bytes = Vec::new();
    dictionary([("frames", frames), ("metadata", metadata)])
        .to_writer_xml(&mut bytes)
        .expect("writing to memory cannot fail");
    bytes.push(b'\n');
    bytes
}

fn entry(region: &Region) -> Value {
    let frame = region.frame;
    let (near, far) = (frame.kept.min.as_dvec2(), region.far_margin_px().as_dvec2());
    let size = braces(frame.kept.size.into());
    let fields = [
        ("aliases", Value::Array(Vec::new())),
        ("spriteOffset", braces(((near.x - far.x) / 2.0, (far.y - near.y) / 2.0)).into()),
        ("spriteSize", size.clone().into()),
        ("spriteSourceSize", braces(frame.source_px.into()).into()),
        ("textureRect", braces((braces(frame.position_px.into()), size)).into()),
        ("textureRotated", frame.turn.is_sideways().into()),
    ];
    let anchor = region.pivot.map(|pivot| ("anchor", braces((pivot.x, 1.0 - pivot.y)).into()));
    let borders = region.borders_px.map(|[l, t, r, b]| ("borders", braces((braces((l, t)), braces((r, b)))).into()));
    dictionary(fields.into_iter().chain(anchor).chain(borders))
}

fn braces<T: std::fmt::Display>((a, b): (T, T)) -> String {
    format!("{{{a},{b}}}")
}

fn dictionary<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Dictionary(entries.into_iter().collect())
}
