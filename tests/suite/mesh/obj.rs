//! OBJ and MTL files, whole and damaged.

use std::fmt::Write;

use glam::{Vec3, vec2};
use uvscope::sprite::{Wrap, codec};

use super::*;

fn png() -> Vec<u8> {
    codec::encode_png(&support::noise(4, 2, 1))
}

fn area_vectors(model: &Model) -> Vec<Vec3> {
    (0..model.triangles.len()).map(|at| model.corners(at)).map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

#[test]
fn every_spelling_of_a_file_gives_the_same_model() {
    let utf16 = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{SQUARE}"),
        SQUARE.replace('\n', "\r\n"),
        SQUARE.replace('\n', "\r"),
        SQUARE.replace('\n', " # note\n\n  "),
        SQUARE.replace('\n', "#note\n"),
        SQUARE.replace(' ', "\t "),
        SQUARE.replace(' ', " \\\r\n"),
        SQUARE.replace(" 0\nv ", " 0 0.5 0.5 0.5\nv "),
        SQUARE.replace("1/1 2/2 3/3 4/4", "-4/-4 -3/-3/ -2/-2 -1/-1"),
        SQUARE.replace("vt 1 0", "vt +1e0").to_uppercase(),
        format!("# C:\\models\\\nusemtl\ng\ns off\n{}\0", SQUARE.trim_end()),
        format!("f 1/1 2/2 3/3 4/4\n{}", SQUARE.replace("f ", "l ")),
    ];
    let clean = obj(SQUARE).unwrap();
    assert_eq!(clean.stored_uvs(0, 1), Some([vec2(0.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)]));
    let latin = [b"# cr\xe9\xe9\no \xff\n", SQUARE.as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin]) {
        let model = obj(&bytes).unwrap();
        let content = |model: &Model| [0, 1].map(|at| (model.corners(at), model.stored_uvs(0, at)));
        assert_eq!(content(&model), content(&clean), "{}", bytes.escape_ascii());
        assert_eq!((model.triangles.len(), model.warnings), (2, vec![]));
    }
}

#[test]
fn a_bad_statement_names_its_file_and_line() {
    for (statement, cause) in [
        ("f 1 2 5", "vertex 5, but the file has 4"),
        ("f 1/1 2/2 3/9", "texture coordinate 9"),
        ("f 1 2 -5", "vertex -5"),
        ("f 0 1 2", "counted from 1"),
        ("f 1/0 2/1 3/1", "counted from 1"),
        ("f 1 2 18446744073709551619", "not a face corner"),
        ("v 1 2", "three numbers"),
        ("v 0,5 1 2", "decimal point"),
    ] {
        assert_says(obj(format!("{SQUARE}{statement}\n")).err(), &["model.obj: line 10:", cause]);
    }
}

#[test]
fn a_file_of_many_blocks_keeps_relative_indices_lines_and_materials() {
    for end in ["\n", "\r\n", "\r"] {
        let mut text = String::new();
        for n in 0..20_000 {
            write!(text, "usemtl m{}\nv {n} 0 0\nv {n} 1 0\nv {n} 0 1\nf -3 \\\n -2 \\\n -1\n", n % 2).unwrap();
        }
        let text = text.replace('\n', end);
        let model = obj(&text).unwrap();
        assert_eq!(model.parts.iter().map(|part| part.triangles.len()).collect::<Vec<_>>(), [10_000; 2]);
        for (at, line) in model.lines.iter().enumerate() {
            let n = at % 10_000 * 2 + at / 10_000;
            assert_eq!((model.corners(at).map(|corner| corner.x), *line as usize), ([n as f32; 3], 7 * n + 5));
        }
        assert_says(obj(text + "f x").err(), &["line 140001:"]);
    }
}

#[test]
fn polygons_are_cut_inside_their_outline_from_any_first_corner() {
    let dart: &[[i32; 2]] = &[[0, 0], [4, 2], [0, 4], [2, 2]];
    let u_shape: &[[i32; 2]] = &[[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    let straight_runs: &[[i32; 2]] = &[[0, 0], [1, 0], [2, 0], [3, 0], [3, 1], [3, 2], [0, 2]];
    for (outline, area) in [(dart, 4.0), (u_shape, 7.0), (straight_runs, 6.0)] {
        for first in 0..outline.len() {
            let vertices: String = outline.iter().map(|[x, y]| format!("v 5 {x} {y}\n")).collect();
            let corners: String =
                (0..outline.len()).map(|at| format!(" {}", (first + at) % outline.len() + 1)).collect();
            let areas = area_vectors(&obj(format!("{vertices}f{corners}")).unwrap());
            assert_eq!(areas.len(), outline.len() - 2);
            assert!(areas.iter().all(|area| area.x > 0.0), "{outline:?} from {first}: {areas:?}");
            assert_eq!(areas.iter().sum::<Vec3>().x, area);
        }
    }
}

#[test]
fn map_coordinates_keep_their_millimetres() {
    let model = obj("v 500000 4000000 0\nv 500000.002 4000000 0\nv 500000 4000000.001 0\nf 1 2 3").unwrap();
    assert!((area_vectors(&model)[0].z / 1e-6 - 1.0).abs() < 1e-3);
}

#[test]
fn materials_and_textures_are_found_as_exporters_name_them() {
    let text = [b"mtllib .\\Lib\\my parts.MTL\nusemtl caf\xe9 #2\n", SQUARE.as_bytes()].concat();
    for path in ["wood #1.png", "C:\\Users\\me\\Wood #1.PNG", "\"..\\lib\\textures\\wood #1.png\""] {
        let mtl = [b"newmtl caf\xe9 #2\r\nPr 1\r\n\tmap_kd -bm 1 -o 0.5 -s 2 3 1 -clamp on ", path.as_bytes()].concat();
        let files = [("a.obj", &text[..]), ("lib/my parts.mtl", &mtl), ("lib/textures/wood #1.png", &png())];
        let model = open_files(&files).unwrap();
        let map = model.materials[0].map.as_ref().unwrap();
        assert_eq!(map.image.texels.as_ref().map(|texels| texels.size_px().to_array()), Some([4, 2]), "{path}");
        assert_eq!((map.transform.transform_point2(Vec2::ONE), map.wrap), (vec2(2.5, 3.0), [Wrap::Clamp; 2]));
        assert_eq!((model.files.len(), model.warnings), (3, vec![]));
    }
}

#[test]
fn a_missing_or_damaged_texture_gives_a_checker_and_a_message() {
    let text = format!("mtllib a.mtl\nusemtl m\n{SQUARE}");
    let checker = Scene::new(Arc::new(obj(SQUARE).unwrap()), &Look { checker: true, ..exact() }, &Skin::default());
    for (name, cause) in [("gone.png", "not found"), ("cut.png", "not a readable image")] {
        let mtl = format!("newmtl m\nmap_Kd {name}");
        let model = open_files(&[("a.obj", text.as_bytes()), ("a.mtl", mtl.as_bytes()), ("cut.png", &png()[..40])]);
        let scene = scene(model.unwrap());
        assert_says(scene.model.warnings.first().cloned(), &[name, cause, "checker"]);
        assert_eq!(scene.surfaces[0].texture.id(), checker.surfaces[0].texture.id());
    }
    assert_says(obj(text).unwrap().warnings.pop(), &["a.mtl", "not found"]);
}

#[test]
fn empty_cut_off_mislabelled_and_oversized_files_are_refused() {
    assert_says(obj("").err(), &["model.obj", "empty"]);
    assert_says(obj(&SQUARE[..27]).err(), &["3 vertices but no faces"]);
    assert_says(obj(&SQUARE[..32]).err(), &["line 4", "three numbers"]);
    assert_says(obj(png()).err(), &["not an OBJ"]);
    assert_eq!(open_files(&[("really-obj.glb", SQUARE.as_bytes())]).unwrap().triangles.len(), 2);
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(mesh::MAX_FILE_BYTES + 1).unwrap();
    assert_says(open(huge.path()).err(), &["limit of 2 GiB"]);
}

#[test]
fn mutated_files_open_or_fail_but_never_panic() {
    let text = format!(
        "mtllib a.mtl\n{SQUARE}v 0 0.5 0\nvn 0 0 1\nusemtl m\nf 1/1/1 2/2/1 3/3/1 5/1/1 4/4/1\nf -1 -2 \\\n-3\n"
    );
    let mtl = b"newmtl m\nKd 1 0 0\nmap_Kd -o 0.5 0.5 -s 2 2 -clamp on t.png\nmap_d t.png\n";
    let pieces =
        ["\n", "\r", "\\\n", "/", "-", " ", "#", " 1", " 3/2", "nan", "inf", "e38", "e-44", "2147483648", "\0", "0"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut opened = 0;
    for _ in 0..1500 {
        let [text, mtl] = [text.as_bytes(), mtl].map(|bytes| mutated(bytes, &pieces, &mut random));
        opened += usize::from(open_files(&[("a.obj", &text), ("a.mtl", &mtl)]).map(exercise).is_ok());
    }
    assert!((200..1400).contains(&opened), "{opened} opened");
}
