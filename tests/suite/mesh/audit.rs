//! The audit's counts, on models whose faults are known.

use glam::{IVec2, ivec2, vec2};

use super::*;

#[test]
fn each_fault_is_counted_on_its_own_triangle() {
    assert_eq!(counts(&audited(mesh::sample())), [0; 5]);
    for (more, expected) in [
        ("f 1 2 3", [1, 0, 0, 0, 0]),
        ("f 1/1 2 3/3", [1, 0, 0, 0, 0]),
        ("vt 2 0\nf 1/2 2/5 3/3", [0, 1, 0, 0, 0]),
        ("usemtl other\nf 1/1 2/3 3/2", [0, 0, 1, 0, 0]),
        ("f 1/1 2/2 3/3", [0, 0, 0, 2, 0]),
        ("usemtl other\nf 1/1 2/2 3/3", [0; 5]),
        ("vt 0.3 0.3\nf 1/1 2/5 3/3", [0, 0, 0, 0, 1]),
        ("vt -1.#IND 0\nf 1/1 2/5 3/3", [0, 0, 0, 0, 1]),
        ("usemtl other\nf 1/1 2/2 2/3", [0, 0, 0, 0, 1]),
    ] {
        assert_eq!(counts(&audited(obj(format!("{SQUARE}{more}")).unwrap())), expected, "{more}");
    }
}

#[test]
fn islands_join_by_value_across_edges_but_not_at_corners_or_seams() {
    let [a, b, c, d] = [vec2(0.0, 0.0), vec2(0.5, 0.0), vec2(0.5, 0.5), vec2(-0.0, 0.5)];
    let audit = audited(flat(&[[a, b, c], [c, vec2(1.0, 0.5), Vec2::ONE], [a, c, d]]));
    assert_eq!((audit.islands, audit.island_of), (2, vec![Some(0), Some(1), Some(0)]));
    let seam = SQUARE.replace("f 1/1 2/2 3/3 4/4", "vt 0.9 1\nf 1/1 2/2 3/3\nf 1/1 3/5 4/4");
    let two_materials = SQUARE.replace(" 4/4", "\nusemtl other\nf 1/1 3/3 4/4");
    assert_eq!([seam, two_materials].map(|text| audited(obj(text).unwrap()).islands), [2; 2]);
}

/// Clips one triangle by the other, and measures what is left.
fn shared_area(a: [Vec2; 3], b: [Vec2; 3]) -> f64 {
    let (mut polygon, b) = (a.map(|p| p.as_dvec2()).to_vec(), b.map(|p| p.as_dvec2()));
    let sign = (b[1] - b[0]).perp_dot(b[2] - b[0]).signum();
    let sides = |polygon: &[glam::DVec2]| {
        polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1)).collect::<Vec<_>>()
    };
    for (from, to) in sides(&b) {
        let depth = |point: glam::DVec2| sign * (to - from).perp_dot(point - from);
        let kept = |(p, q)| {
            let crossing = (depth(p) * depth(q) < 0.0).then(|| p.lerp(q, depth(p) / (depth(p) - depth(q))));
            (depth(p) >= 0.0).then_some(p).into_iter().chain(crossing)
        };
        polygon = sides(&polygon).into_iter().flat_map(kept).collect();
    }
    sides(&polygon).iter().map(|(p, q)| p.perp_dot(*q)).sum::<f64>().abs() / 2.0
}

#[test]
fn overlaps_match_clipping_every_pair() {
    let mut random = fastrand::Rng::with_seed(3);
    for (grid, reach) in [(64, 2), (128, 5), (32, 1), (256, 40)] {
        let mut point = |range: std::ops::RangeInclusive<i32>| ivec2(random.i32(range.clone()), random.i32(range));
        let mut triangles = Vec::new();
        while triangles.len() < 300 {
            let (at, b, c) = (point(0..=grid), point(-reach..=reach), point(-2..=2));
            if b.perp_dot(c) != 0 {
                triangles.push([IVec2::ZERO, b, c].map(|corner| (at + corner).as_vec2() / grid as f32));
            }
        }
        triangles.extend([triangles[0]; 60]);
        let overlaps =
            |a: usize| (0..triangles.len()).any(|b| a != b && shared_area(triangles[a], triangles[b]) > 1e-13);
        let expected: Vec<_> = (0..triangles.len()).filter(|&at| overlaps(at)).collect();
        assert!((70..350).contains(&expected.len()), "{}", expected.len());
        assert_eq!(audited(flat(&triangles)).triangles_with(Fault::Overlapping).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_fan_is_clean_and_stacks_beside_it_are_not() {
    let rim = |at: usize| Vec2::from_angle((at % 3000) as f32 / 3000.0 * std::f32::consts::TAU) / 4.0 + 0.25;
    let mut triangles: Vec<_> = (0..3000).map(|at| [Vec2::splat(0.25), rim(at), rim(at + 1)]).collect();
    triangles.extend([[Vec2::X, Vec2::ONE, Vec2::Y]; 5000]);
    triangles.extend([[vec2(0.5, 0.0), vec2(1.0, 0.0), vec2(1.0, 1e-6)]; 1000]);
    assert!(audited(flat(&triangles)).triangles_with(Fault::Overlapping).eq(3000..9000));
}

#[test]
fn stretch_and_density_follow_their_formulas() {
    // Legs of 1 unit get 0.5 of the texture, and legs of 2 units get 0.25 by 0.5.
    let text =
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 2 0 0\nv 0 2 0\nvt 0 0\nvt .5 0\nvt 0 .5\nvt .25 0\nf 1/1 2/2 3/3\nf 1/1 4/4 5/3";
    let audit =
        Audit::new(&textured(obj(text).unwrap(), &exact(), &RgbaImage::new(64, 64)), &Progress::default()).unwrap();
    let measures = [0, 1].map(|at| audit.measures[at].unwrap());
    let close = |values: [f32; 2], expected: [f32; 2]| {
        assert!(Vec2::from(values).abs_diff_eq(expected.into(), 1e-3), "{values:?}")
    };
    close(measures.map(|measure| measure.density_px), [32.0, 128f32.sqrt()]);
    close(measures.map(|measure| measure.area_ratio), [(2.0 / 3.0) / 0.2, (1.0 / 3.0) / 0.8]);
    close(measures.map(|measure| measure.angle_error_deg), [0.0, 2f32.atan().to_degrees() - 45.0]);
    let density = audit.density.unwrap();
    assert_eq!((density.median, density.assumes_size), (measures[1].density_px, false));
    close([density.histogram[0].surface_share, density.histogram.last().unwrap().surface_share], [0.8, 0.2]);
}

#[test]
fn a_cancelled_audit_has_no_result() {
    let progress = Progress::default();
    progress.cancel();
    assert!(Audit::new(&scene(mesh::sample()), &progress).is_none());
}
