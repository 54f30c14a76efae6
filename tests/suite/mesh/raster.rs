//! The software rasteriser, and what it says of a pixel.

use glam::{Vec3, i64vec2, uvec2, vec2, vec3};
use image::imageops;
use uvscope::mesh::raster::{Explanation, NEGATIVE_WEIGHT, OUTSIDE_TEXTURE};
use uvscope::sprite::Wrap;

use super::*;

fn explain(scene: &Scene, settings: RasterSettings, side_px: u32, pixel: UVec2) -> Explanation {
    Rasteriser::new(scene, &head_on(), UVec2::splat(side_px), settings).explain(pixel).unwrap()
}

#[test]
fn an_obj_shows_its_texture_upright_until_v_is_flipped() {
    let image = support::noise(8, 8, 1);
    let drawn = |flip_v| {
        in_software(&textured(obj(SQUARE).unwrap(), &Look { flip_v, ..exact() }, &image), head_on(), uvec2(8, 8))
    };
    assert_eq!(drawn(None), image);
    assert_eq!(drawn(Some(false)), imageops::flip_vertical(&image));
}

#[test]
fn a_pixel_centre_on_a_shared_edge_belongs_to_one_triangle() {
    // The diagonal and the square's sides all run through pixel centres.
    let [a, b, c, d] = [vec2(-0.625, -0.625), vec2(0.625, -0.625), vec2(0.625, 0.625), vec2(-0.625, 0.625)];
    let halves = [[a, b, c], [a, d, c]].map(|half| in_software(&scene(flat(&[half])), head_on(), uvec2(8, 8)));
    for (x, y, pixel) in halves[0].enumerate_pixels() {
        let times = u8::from(pixel[3] > 0) + u8::from(halves[1][(x, y)][3] > 0);
        assert_eq!(times, u8::from((1..6).contains(&x) && (1..6).contains(&y)), "{x}, {y}");
    }
}

#[test]
fn perspective_correct_uvs_follow_the_ray_and_affine_ones_the_screen() {
    // A floor one unit below the eye, from depth 1 (v = 0) to depth 4 (v = 1).
    let floor = scene(obj(SQUARE.replace("v 1 1 0\nv -1 1 0", "v 1 -1 -3\nv -1 -1 -3")).unwrap());
    let v = |affine| {
        explain(&floor, RasterSettings { affine, ..Default::default() }, 10, uvec2(5, 7)).lookup.unwrap().stored_uv.y
    };
    // The ray falls half a unit for each unit of depth; on the screen the floor runs from -1 to -1/4.
    assert!((v(false) - 1.0 / 3.0).abs() < 1e-5 && (v(true) - 2.0 / 3.0).abs() < 1e-5);
    let explained = explain(&floor, RasterSettings::default(), 10, uvec2(5, 7));
    assert!(explained.position.abs_diff_eq(vec3(0.2, -1.0, -1.0), 1e-5));
    let hits = floor.pick_uv(explained.lookup.unwrap().image_uv, None);
    assert_eq!(hits.iter().map(|hit| hit.triangle).collect::<Vec<_>>(), [explained.triangle]);
    assert!(hits[0].weights.abs_diff_eq(explained.weights, 1e-5));
}

#[test]
fn a_floor_that_passes_behind_the_eye_is_clipped_and_lies_under_what_stands_on_it() {
    let text = format!(
        "{}v -99 -1 99\nv 99 -1 99\nv 0 -1 -99\nf 5 6 7",
        SQUARE.replace(" 0\nv ", " -3\nv ").replace("-1 1 0", "-1 1 -3")
    );
    let scene = scene(obj(text).unwrap());
    let rasteriser = Rasteriser::new(&scene, &head_on(), uvec2(20, 20), RasterSettings::default());
    let seen = [2, 11, 13, 19].map(|y| rasteriser.explain(uvec2(11, y)).map(|explained| explained.triangle));
    assert_eq!(seen, [None, Some(0), Some(2), Some(2)]);
}

#[test]
fn each_wrap_mode_gives_its_own_texel_for_a_negative_index() {
    let shifted = SQUARE.replace("vt 0", "vt -1").replace("vt 1", "vt 0");
    for (wrap, abs_modulo, x) in
        [(Wrap::Repeat, false, 5), (Wrap::Clamp, false, 0), (Wrap::Mirror, false, 2), (Wrap::Repeat, true, 3)]
    {
        let image = support::noise(8, 8, 1);
        let scene = textured(obj(&shifted).unwrap(), &Look { wrap: Some(wrap), ..exact() }, &image);
        let explained = explain(&scene, RasterSettings { abs_modulo, ..Default::default() }, 8, uvec2(5, 1));
        let lookup = explained.lookup.unwrap();
        assert_eq!(
            (lookup.texel, lookup.wrapped_texel, explained.colour),
            (i64vec2(-3, 1), uvec2(x, 1), image[(x, 1)])
        );
    }
}

#[test]
fn only_the_scanline_walk_overflows() {
    let scene = scene(obj(SQUARE).unwrap());
    let size_px = uvec2(64, 64);
    let camera = fitted(&scene, Camera::default(), size_px);
    let rasteriser =
        |scanlines| Rasteriser::new(&scene, &camera, size_px, RasterSettings { scanlines, ..Default::default() });
    assert_eq!(rasteriser(false).render(&Progress::default()).negative_weight_px, 0);
    let picture = rasteriser(true).render(&Progress::default());
    let marked = |mark| picture.image.enumerate_pixels().filter(move |pixel| *pixel.2 == mark);
    assert!(picture.outside_texture_px > 20 && marked(OUTSIDE_TEXTURE).count() == picture.outside_texture_px);
    assert_eq!(marked(NEGATIVE_WEIGHT).count(), picture.negative_weight_px - picture.outside_texture_px);
    for (x, y, _) in marked(OUTSIDE_TEXTURE) {
        let explained = rasteriser(true).explain(uvec2(x, y)).unwrap();
        assert!(explained.weights.min_element() < 0.0 && explained.position.abs().max_element() > 1.0);
    }
}

#[test]
fn no_uv_reads_outside_the_texture() {
    let image = RgbaImage::from_pixel(5, 3, image::Rgba([10, 200, 30, 255]));
    for value in ["nan", "inf", "-inf", "3e38", "-3e38", "1e19", "-1e10", "1e-44"] {
        let model = Arc::new(obj(SQUARE.replace("vt 1 0", &format!("vt {value} {value}"))).unwrap());
        let skin = Skin { replacement: Some(Texels::new(image.clone())), ..Skin::default() };
        for (wrap, abs_modulo) in
            [(Wrap::Clamp, false), (Wrap::Repeat, false), (Wrap::Mirror, false), (Wrap::Repeat, true)]
        {
            for filter in [MeshFilter::Nearest, MeshFilter::Linear, MeshFilter::Mipmaps] {
                let scene =
                    Scene::new(model.clone(), &Look { wrap: Some(wrap), filter: Some(filter), ..exact() }, &skin);
                let explained = explain(&scene, RasterSettings { abs_modulo, ..Default::default() }, 4, uvec2(3, 3));
                assert_eq!(explained.lookup.is_some(), value.parse::<f32>().unwrap().is_finite());
                if let Some(lookup) = explained.lookup {
                    assert!(
                        lookup.wrapped_texel.cmplt(uvec2(5, 3)).all() && explained.colour == image[(0, 0)],
                        "{value}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_camera_fits_pans_zooms_and_orbits_with_the_cursor() {
    let (scene, size_px) = (scene(mesh::sample()), uvec2(100, 300));
    let mut camera = fitted(&scene, Camera::default(), size_px);
    let seen = |camera: &Camera, point: Vec3| camera.pixel_from_world(point, size_px).unwrap();
    assert!(
        scene.model.positions.iter().all(|&point| uvscope::uv::Rect::of_size(size_px).contains(seen(&camera, point)))
    );
    let point = camera.target;
    assert!(seen(&Camera { z_up: true, ..camera }, point + Vec3::Z).y < 140.0);
    camera.pan(vec2(20.0, -30.0), size_px);
    assert!(seen(&camera, point).abs_diff_eq(vec2(70.0, 120.0), 0.01));
    camera.zoom(3.0, vec2(60.0, 120.0), size_px);
    assert!(seen(&camera, point).abs_diff_eq(vec2(90.0, 120.0), 0.01));
    let near_side = camera.target + camera.towards_eye() * 0.1;
    camera.orbit(vec2(20.0, 20.0), size_px);
    assert!(seen(&camera, near_side).cmpgt(vec2(50.0, 150.0)).all());
    assert_eq!(camera.pixel_from_world(camera.eye() + camera.towards_eye(), size_px), None);
}
