//! The fence's path, its UVs and its OBJ.

use glam::{DVec3, dvec3, uvec2, vec3};
use image::Rgba;
use uvscope::mesh::fence::{self, Fence, FenceError, FenceSettings, Preset};

use super::*;

fn corner() -> FenceSettings {
    FenceSettings { points: Preset::Corner.points(), closed: false, ..FenceSettings::default() }
}

fn us(settings: &FenceSettings) -> Vec<[f64; 2]> {
    Fence::new(settings).unwrap().segments.iter().map(|segment| segment.u).collect()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<DVec3>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    fence::read_path(file.path()).map_err(|error| error.cause)
}

#[test]
fn u_runs_by_distance_and_repeated_points_do_no_harm() {
    assert_eq!(us(&corner()), [[0.0, 0.1], [0.1, 1.0]]);
    assert_eq!(us(&FenceSettings { u_per_segment: true, ..corner() }), [[0.0, 1.0]; 2]);
    let doubled = corner().points.iter().flat_map(|&point| [point; 2]).collect();
    assert_eq!(Fence::new(&FenceSettings { points: doubled, ..corner() }), Fence::new(&corner()));
    let refusal = |points, height| Fence::new(&FenceSettings { points, height, ..corner() }).unwrap_err();
    assert_eq!(refusal(vec![DVec3::ONE; 3], 1.0), FenceError::TooFewPoints);
    assert_eq!(refusal(vec![DVec3::ONE; 100_001], 1.0), FenceError::TooManyPoints);
    assert_eq!(refusal(corner().points, f64::NAN), FenceError::BadHeight);
}

#[test]
fn only_a_loop_rounds_its_repeat() {
    let points = vec![DVec3::ZERO, dvec3(3.0, 0.0, 0.0), dvec3(3.0, 4.0, 0.0)];
    let repeat = |points: &[DVec3], closed, round_repeat| {
        let settings = FenceSettings { points: points.into(), closed, round_repeat, height: 2.5, ..corner() };
        Fence::new(&settings).unwrap().repeat(uvec2(64, 32))
    };
    assert_eq!(
        [repeat(&points, false, true), repeat(&points, true, false), repeat(&points, true, true)],
        [1.4, 2.4, 2.0]
    );
    let back_at_start = [&points[..], &points[..1]].concat();
    assert_eq!([repeat(&back_at_start, false, true), repeat(&back_at_start, true, true)], [2.0; 2]);
}

#[test]
fn the_models_arrow_keeps_its_aspect_on_each_segment() {
    // A red square a quarter of the arrow wide. The wall is 80 px high, and so is an arrow wide.
    let is_square = |x, y| (4..8).contains(&x) && (6..10).contains(&y);
    let arrow =
        Texels::new(RgbaImage::from_fn(16, 16, |x, y| Rgba([if is_square(x, y) { 255 } else { 0 }, 0, 0, 255])));
    let fence = Fence::new(&corner()).unwrap();
    let (mut renderer, scene) = (renderer(), Scene::new(Arc::new(fence.model(&arrow)), &exact(), &Skin::default()));
    // Head on to one unit of each segment, from the path's right.
    for (middle, yaw_deg) in [(vec3(0.5, 0.5, 0.0), 0f32), (vec3(1.0, 0.5, -3.5), 90.0)] {
        let camera = Camera {
            target: middle - fence.centre.as_vec3(),
            yaw_rad: yaw_deg.to_radians(),
            distance: 0.5,
            ..head_on()
        };
        let picture = on_gpu(&mut renderer, &scene, camera, uvec2(80, 80));
        let red: Vec<_> = picture.enumerate_pixels().filter(|pixel| pixel.2[0] > 128).map(|(x, y, _)| [x, y]).collect();
        assert_eq!((red[0], red[red.len() - 1], red.len()), ([20, 30], [39, 49], 400));
    }
}

#[test]
fn the_obj_is_one_clean_island_with_y_up() {
    let points = vec![dvec3(0.0, 0.0, 0.0), dvec3(3.0, 0.0, 4.0), dvec3(3.0, 5.0, 4.0)];
    let model = obj(Fence::new(&FenceSettings { points, height: 2.0, ..corner() }).unwrap().to_obj()).unwrap();
    assert_eq!(
        (model.positions.len(), model.corners(2)),
        (6, [vec3(3.0, 4.0, 0.0), vec3(3.0, 4.0, -5.0), vec3(3.0, 6.0, -5.0)])
    );
    assert_eq!(model.stored_uvs(0, 2).unwrap().map(<[f32; 2]>::from), [[0.5, 0.0], [1.0, 0.0], [1.0, 1.0]]);
    let audit = audited(model);
    assert_eq!((audit.islands, counts(&audit)), (1, [0; 5]));
}

#[test]
fn a_table_reads_the_same_however_a_spreadsheet_saved_it() {
    let expected = [dvec3(0.0, -2.0, 0.0), dvec3(1.5, 0.0, 3.0), dvec3(1200.0, 9.0, 0.0)];
    for text in [
        "0,-2\n1.5,0,3\n1200,9",
        "\u{feff}X,Y,Elevation\r\n0,-2,\r\n\r\n\"1.5\",0,3\r\n,,\r\n\"1,200\",9,0\r\n",
        "sep=;\nSurvey, 2024;;\n;;\nx;y;z\n0;−2;0\n1,5;0;3\n1.200;9;0",
        "Name\tz (m)\ty (m)\tx (m)\ngate\t0\t-2\t0\npost\t3\t0\t1,5\nend\t0\t9\t1 200",
        "id,x,y,z\r1,0,-2,0\r2,1.5,0,3\r3,1.2e3,9,0",
        "# the yard\n0  -2\n1.5 0 3\n1200 9",
        "横,縦,高さ\n0, -2, 0\n1.5, 0, 3\n1200, 9, 0",
    ] {
        assert_eq!(read(text).as_deref(), Ok(&expected[..]), "{text}");
    }
    let utf16: Vec<_> = "\u{feff}0\t-2\r\n1.5\t0\t3\r\n1200\t9".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16).unwrap(), expected);
}

#[test]
fn a_doubtful_table_is_refused_with_its_line() {
    for (text, words) in [
        ("", ["no points", ""]),
        ("x,y\n0,0\n\n1,abc\n2,2", ["line 4", "\"abc\""]),
        ("0,O\n1,1\n2,2", ["line 1", "\"O\""]),
        ("0,0\n1\n2,2", ["line 2", "y is missing"]),
        ("0,0\nNaN,1\n2,2", ["line 2", "not a number"]),
        ("0;0\n1,234;5", ["line 2", "decimals or thousands"]),
        ("1,0,0,0\n2,1,1,1", ["line 1", "4 columns"]),
        ("1,5 2,5\n3,5 4,5", ["line 1", "3 columns"]),
        ("no,a,b\n1,0,0\n2,5,5\n3,9,0", ["line 2", "3 columns"]),
    ] {
        assert_says(read(text).err(), &words);
    }
    assert_says(read("1,2\n".repeat(100_001)).err(), &["limit of 100000 points"]);
}
