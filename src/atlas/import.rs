//! From a descriptor and its page images to sprites. [`super::format`] reads the descriptor itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use foldhash::HashSet;
use glam::UVec2;
use image::RgbaImage;
use rayon::prelude::*;

use super::format::{self, Descriptor, ReadError, Region, Sheet};
use super::{alpha, cutout, distinct};
use crate::disk::FileError;
use crate::sprite::{Declared, Imported, MAX_DECODED_BYTES, MAX_SPRITES, Sprite, Texels, codec};
use crate::uv::Rect;

#[derive(Debug, Default)]
pub struct Loaded {
    /// In argument order, a folder's in natural name order, and an atlas's in the order of its descriptor.
    pub sprites: Vec<Sprite>,
    /// Files that could not be read.
    pub problems: Vec<FileError>,
    /// Oddities in files that were read all the same.
    pub warnings: Vec<FileError>,
    /// Atlases of our own making that were passed over on request.
    pub skipped: Vec<PathBuf>,
}

impl Loaded {
    pub fn failed(problem: FileError) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }

    pub fn append(&mut self, other: Self) {
        self.sprites.extend(other.sprites);
        self.problems.extend(other.problems);
        self.warnings.extend(other.warnings);
        self.skipped.extend(other.skipped);
    }
}

/// What one load has used of the limits on sprites and decoded bytes.
#[derive(Default)]
pub struct Budget {
    sprites: AtomicUsize,
    bytes: AtomicU64,
}

impl Budget {
    pub fn spent_bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    pub fn spend(&self, sprites: usize, bytes: u64) {
        self.sprites.fetch_add(sprites, Relaxed);
        self.bytes.fetch_add(bytes, Relaxed);
    }

    /// The limit that has been passed, in words.
    pub fn exceeded(&self) -> Option<String> {
        let sprites = self.sprites.load(Relaxed);
        if sprites > MAX_SPRITES {
            return Some(format!("{sprites} sprites are past the limit of {MAX_SPRITES}"));
        }
        let too_large = self.bytes.load(Relaxed) > MAX_DECODED_BYTES;
        too_large.then(|| format!("the sprites are past the limit of {} GiB decoded", MAX_DECODED_BYTES >> 30))
    }
}

/// A descriptor that has been read, and whose pages have been looked for but not decoded.
pub struct AtlasFile {
    path: PathBuf,
    descriptor: Descriptor,
    page_files: Vec<Option<PathBuf>>,
}

impl AtlasFile {
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let descriptor = format::read(path)?;
        let page_files = descriptor.sheets.iter().map(|sheet| find_page(path, sheet.image.as_deref())).collect();
        Ok(Self { path: path.into(), descriptor, page_files })
    }

    pub fn frame_count(&self) -> usize {
        self.descriptor.sheets.iter().map(|sheet| sheet.regions.len()).sum()
    }

    /// The page images that exist.
    pub fn page_files(&self) -> impl Iterator<Item = &Path> {
        self.page_files.iter().flatten().map(PathBuf::as_path)
    }

    /// The descriptors of the set's other pages.
    pub fn related_files(&self) -> impl DoubleEndedIterator<Item = PathBuf> {
        self.descriptor.related.iter().map(|name| beside(&self.path, name)).filter(|path| format::is_descriptor(path))
    }

    /// Every frame that can be had. Gives up, with no problem of its own, once the budget is exceeded.
    pub fn cut(&self, budget: &Budget) -> Loaded {
        let regions = self.descriptor.sheets.iter().flat_map(|sheet| originals(&sheet.regions).0);
        budget.spend(0, regions.map(|region| Rect::of_size(region.frame.source_px).area() * 4).sum());
        let sheets = self.descriptor.sheets.par_iter().zip(&self.page_files).filter(|_| budget.exceeded().is_none());
        let parts =
            sheets.map(|(sheet, file)| self.cut_sheet(sheet, file.as_deref(), budget).unwrap_or_else(Loaded::failed));
        let mut loaded = Loaded::default();
        parts.collect::<Vec<_>>().into_iter().for_each(|part| loaded.append(part));
        loaded
    }

    fn about(&self, cause: String) -> FileError {
        FileError::new(&self.path, cause)
    }

    /// One message for all the regions that have one fault.
    fn about_regions<'a>(&self, regions: impl Iterator<Item = &'a Region>, fault: &str) -> Option<FileError> {
        const SHOWN: usize = 5;
        let names: Vec<&str> = regions.map(|region| &*region.name).collect();
        let shown = names[..names.len().min(SHOWN)].join("\", \"");
        let more = if names.len() > SHOWN { format!(" and {} more", names.len() - SHOWN) } else { String::new() };
        (!names.is_empty()).then(|| self.about(format!("{fault}: \"{shown}\"{more}")))
    }

    fn cut_sheet(&self, sheet: &Sheet, file: Option<&Path>, budget: &Budget) -> Result<Loaded, FileError> {
        let file: Arc<Path> = file.map(Into::into).ok_or_else(|| {
            let expected =
                sheet.image.as_ref().map_or(self.path.with_extension("png"), |name| beside(&self.path, name));
            self.about(format!("its page {} is missing", expected.display()))
        })?;
        let image = codec::read(&file).map_err(|error| self.about(format!("its page {error}")))?;
        budget.spend(0, image.len() as u64);
        let name: Arc<str> = file.file_name().unwrap_or_default().to_string_lossy().into();
        let size = UVec2::from(image.dimensions());

        let mut loaded = Loaded::default();
        if let Some(stated) = sheet.size_px.filter(|&stated| stated != size && stated != UVec2::ZERO) {
            let cause = format!("its page {name} is {}×{} px, not {}×{} as stated", size.x, size.y, stated.x, stated.y);
            loaded.warnings.push(self.about(cause));
        }
        let premultiplied = sheet.premultiplied.unwrap_or_else(|| looks_premultiplied(&image, &name));
        if premultiplied && sheet.premultiplied.is_none() {
            loaded.warnings.push(self.about(format!("its page {name} looks premultiplied and is read as such")));
        }
        let page = Texels::with_alpha(image, premultiplied);

        let (empty, regions): (Vec<_>, Vec<_>) = sheet.regions.iter().partition(|region| region.frame.kept.area() == 0);
        let (outside, regions): (Vec<_>, Vec<_>) =
            regions.into_iter().partition(|region| region.frame.on_page().max().cmpgt(size).any());
        let fault = format!("frames lie outside the {}×{} px of its page {name}", size.x, size.y);
        loaded.problems.extend(self.about_regions(outside.into_iter(), &fault));
        loaded.warnings.extend(self.about_regions(empty.into_iter(), "frames with no pixels are left out"));
        let grown = regions.iter().copied().filter(|region| region.overhangs);
        loaded.warnings.extend(self.about_regions(grown, "frames reach past their source size, which is enlarged"));
        let fault = "frames overlap others, as in polygon packing, and may hold bits of their neighbours";
        loaded.warnings.extend(self.about_regions(overlapping(&regions, size), fault));

        let (originals, original_of) = originals(regions.iter().copied());
        let cut = |region: &Region| cutout::cut(&page, region.frame, region.triangles_px.as_deref());
        let cutouts: Vec<_> = originals.into_par_iter().map(cut).collect();
        let sprite = |(region, original): (&Region, usize)| Sprite {
            name: region.name.clone(),
            texels: cutouts[original].clone(),
            file: Some(self.path.clone()),
            imported: Some(Imported {
                key: region.name.clone(),
                page_name: name.clone(),
                page_file: file.clone(),
                page: page.clone(),
                frame: region.frame,
                triangles_px: region.triangles_px.clone(),
                declared: Declared { filters: sheet.filters.clone(), scale: sheet.scale, ..region.declared.clone() },
            }),
            pivot: region.pivot,
            borders_px: region.borders_px,
        };
        loaded.sprites = regions.into_iter().zip(original_of).map(sprite).collect();
        Ok(loaded)
    }
}

/// The regions that are not aliases of an earlier one, and for each region which of those it shows.
fn originals<'a>(regions: impl IntoIterator<Item = &'a Region>) -> (Vec<&'a Region>, Vec<usize>) {
    distinct::by_key(regions, |region| {
        (region.frame, region.triangles_px.as_deref().map(bytemuck::cast_slice::<_, u8>))
    })
}

/// The rectangular frames that share pixels with an earlier one without being the same rectangle.
fn overlapping<'a>(regions: &[&'a Region], page_px: UVec2) -> impl Iterator<Item = &'a Region> {
    let mut covered = vec![false; page_px.element_product() as usize];
    let mut seen = HashSet::default();
    regions.iter().copied().filter(move |region| {
        let rect = region.frame.on_page();
        let mut overlaps = false;
        if region.triangles_px.is_none() && seen.insert(rect) {
            for y in rect.min.y..rect.max().y {
                let row = &mut covered[(y * page_px.x + rect.min.x) as usize..][..rect.size.x as usize];
                overlaps |= row.iter().fold(false, |any, &covered| any | covered);
                row.fill(true);
            }
        }
        overlaps
    })
}

/// For a page whose descriptor does not say. Spine 3.8 says so only in the file's name.
fn looks_premultiplied(image: &RgbaImage, name: &str) -> bool {
    let named_so = name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word.eq_ignore_ascii_case("pma"));
    alpha::could_be_premultiplied(image) && (named_so || alpha::colour_fades_with_alpha(image))
}

fn beside(descriptor: &Path, name: &str) -> PathBuf {
    descriptor.with_file_name("").join(name.replace('\\', "/"))
}

/// The named image, allowing for a folder or a letter case that held only on the writer's machine.
///
/// With no name, it is the image that has the descriptor's stem.
fn find_page(descriptor: &Path, name: Option<&str>) -> Option<PathBuf> {
    let candidates = match name.map(|name| beside(descriptor, name)) {
        Some(stated) => vec![stated.clone(), descriptor.with_file_name(stated.file_name()?)],
        None => codec::EXTENSIONS.iter().map(|extension| descriptor.with_extension(extension)).collect(),
    };
    let in_any_case = |path: &PathBuf| {
        let folded = |path: &Path| path.file_name().map(|name| name.to_string_lossy().to_lowercase());
        let entries = Path::new(".").join(path.parent()?).read_dir().ok()?;
        let same = entries.flatten().map(|entry| path.with_file_name(entry.file_name()));
        same.filter(|other| folded(other) == folded(path) && other.is_file()).min()
    };
    candidates.iter().find(|path| path.is_file()).cloned().or_else(|| candidates.iter().find_map(in_any_case))
}
