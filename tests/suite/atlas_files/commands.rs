//! `uvscope pack` and `uvscope unpack`, as a user runs them.

use image::{Rgba, RgbaImage};

use super::{Folder, names, numbered_page, open_cleanly, ragged, visible};
use crate::support::{noise, uvscope};

fn art() -> Folder {
    let folder = Folder::new();
    for (seed, name) in (0..).zip(["art/a.png", "art/b.png", "art/ui/c.png"]) {
        folder.image(name, &ragged(20, 24, seed));
    }
    folder
}

fn succeeds(folder: &Folder, line: &str) -> String {
    let ran = uvscope(folder.root(), &line.split(' ').collect::<Vec<_>>());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout
}

fn fails(folder: &Folder, line: &str, cause: &str) {
    let ran = uvscope(folder.root(), &line.split(' ').collect::<Vec<_>>());
    assert!(ran.status == 2 && ran.stderr.contains(cause), "{line}: {} {}", ran.status, ran.stderr);
}

#[test]
fn several_pages_are_packed_and_unpacked_through_the_first_descriptor() {
    let folder = art();
    let listed = succeeds(&folder, "pack art -o out/atlas.json --page-size 32 --power-of-two");
    assert!(listed.contains("atlas-2.json\n") && listed.ends_with("atlas-2.png (32×32)\n"), "{listed}");
    assert_eq!(succeeds(&folder, "unpack out/atlas.json -o back"), "3 sprites in back\n");
    for name in ["a.png", "b.png", "ui/c.png"] {
        assert_eq!(visible(&folder.open_image(&format!("back/{name}"))), folder.open_image(&format!("art/{name}")));
    }
}

#[test]
fn packing_a_folder_into_itself_twice_gives_the_same_bytes() {
    let folder = art();
    let pack = || {
        succeeds(&folder, "pack art -o art/atlas.plist --page-size 32");
        ["art/atlas.plist", "art/atlas.png", "art/atlas-1.plist", "art/atlas-2.png"].map(|name| folder.read(name))
    };
    assert_eq!(pack(), pack());
    succeeds(&folder, "pack art -o other.xml --unpackable b.png");
    assert_eq!(names(&open_cleanly(folder.root().join("other.xml"))), ["a.png", "ui/c.png"]);
}

#[test]
fn neither_inputs_nor_unrelated_images_are_replaced() {
    let folder = art();
    let before = folder.read("art/a.png");
    fails(&folder, "pack art -o art/a.json", "a.png: this is an input");
    fails(&folder, "pack art/ui -o art/a.json", "a.png: this file is there already");
    assert!(folder.read("art/a.png") == before && !folder.root().join("art/a.json").exists());
    succeeds(&folder, "pack art -o a.json");
    fails(&folder, "pack a.json -o a.xml", "a.png: this is an input");
    fails(&folder, "unpack a.json -o .", "a.png: this is an input");
}

#[test]
fn nothing_is_written_unless_every_sprite_is_in() {
    let folder = art();
    fails(&folder, "pack art -o out/a.json --page-size 16", "\"a.png\" does not fit a page");
    fails(&folder, "pack art -o out/a.json --page-size 32 --single-page", "need 3 pages");
    fails(&folder, "pack art -o out/a.yaml", "give --format");
    fails(&folder, "pack art -o out/a.json --unpackable z.png", "no sprite is named \"z.png\"");
    folder.file("art/broken.png", "not a picture");
    fails(&folder, "pack art -o out/a.json", "broken.png");
    assert!(!folder.root().join("out").exists());
}

#[test]
fn a_read_only_descriptor_keeps_its_page() {
    let folder = art();
    succeeds(&folder, "pack art -o a.json");
    let (descriptor, page) = (folder.root().join("a.json"), folder.read("a.png"));
    let mut permissions = descriptor.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(descriptor, permissions).unwrap();
    fails(&folder, "pack art/ui -o a.json", "a.json: the file is read-only");
    assert_eq!(folder.read("a.png"), page);
}

#[test]
fn frame_names_stay_inside_the_folder_and_apart() {
    let folder = Folder::new();
    folder.image("atlas.png", &numbered_page());
    let files = [
        ("../up.png", "up.png"),
        ("/root/a", "root/a.png"),
        ("C:\\b.jpg", "C_/b.png"),
        ("hero.png", "hero.png"),
        ("Hero", "Hero-2.png"),
        ("hero.png/arm", "hero.png_/arm.png"),
        ("nul", "_nul.png"),
        ("", "_.png"),
    ];
    let frame = |(x, (name, _))| serde_json::json!({"filename": name, "frame": {"x": x, "y": 0, "w": 1, "h": 1}});
    let frames: Vec<_> = files.into_iter().enumerate().map(frame).collect();
    folder.file("atlas.json", serde_json::json!({ "frames": frames }).to_string());
    succeeds(&folder, "unpack atlas.json -o out");
    for (x, (_, file)) in (0..).zip(files) {
        assert_eq!(folder.open_image(&format!("out/{file}"))[(0, 0)][0], x);
    }
    assert_eq!(folder.root().read_dir().unwrap().count(), 3);
}

#[test]
fn unpacked_sprites_have_straight_alpha() {
    let folder = Folder::new();
    folder.image("p.png", &RgbaImage::from_pixel(1, 1, Rgba([51, 17, 0, 51])));
    folder.file("p.atlas", "p.png\npma:true\ndot\nbounds:0,0,1,1");
    succeeds(&folder, "unpack p.atlas -o out");
    assert_eq!(folder.open_image("out/dot.png")[(0, 0)], Rgba([255, 85, 0, 51]));
}

#[test]
fn a_plain_sheet_needs_a_grid() {
    let folder = Folder::new();
    folder.image("walk.png", &noise(12, 8, 1));
    fails(&folder, "unpack walk.png -o out", "--grid");
    assert_eq!(succeeds(&folder, "unpack walk.png --grid 4x8 -o out"), "3 sprites in out\n");
    assert_eq!(folder.open_image("out/walk_2.png")[(0, 0)], noise(12, 8, 1)[(8, 0)]);
}

#[test]
fn repacking_keeps_what_the_engine_needs_or_says_what_is_lost() {
    let folder = Folder::new();
    folder.image("page.png", &noise(16, 16, 1));
    let frames = "walk\nbounds: 0,0,4,4\nindex: 3\nbutton\nbounds: 4,0,8,8\nsplit: 1,1,1,1\npad: 4, 3, -1, 1\n";
    folder.file("in.atlas", format!("page.png\nfilter: Nearest, Nearest\nscale: 0.5\n{frames}"));
    let repack = |input: &str, output: &str| {
        let ran = uvscope(folder.root(), &["pack", input, "-o", output]);
        (String::from_utf8(folder.read(output)).unwrap(), ran.stderr)
    };
    let (text, warnings) = repack("in.atlas", "a.atlas");
    for kept in ["\nfilter:Nearest,Nearest\n", "\nscale:0.5\n", "\nwalk\nindex:3\n", "\npad:4,3,-1,1\n"] {
        assert!(text.contains(kept) && warnings.is_empty(), "{kept:?} in {text}{warnings}");
    }
    let (text, warnings) = repack("in.atlas", "b.json");
    assert!(text.contains(r#""scale": "0.5""#) && warnings.contains("content padding of in.atlas"), "{text}{warnings}");
    assert!(repack("b.json", "c.xml").1.contains("does not keep the scale of b.json"));
    folder.file("timed.json", text.replace(r#""rotated""#, r#""duration": 100, "rotated""#));
    assert!(repack("timed.json", "d.json").1.contains("does not keep the animation data"));

    // Its frames touch, which only linear filtering shows.
    let has_seam =
        |more: &str| succeeds(&folder, &format!("check plain --sprites in.atlas --json{more}")).contains("seam");
    assert_eq!([has_seam(""), has_seam(" --filter linear")], [false, true]);
}
