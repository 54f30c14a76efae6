//! Rectangles on pages.

use glam::{UVec2, Vec2Swizzles, uvec2};
use proptest::prelude::*;
use uvscope::atlas::packer::{self, Effort, Options, Spot};
use uvscope::progress::Progress;
use uvscope::uv::Rect;

use crate::support::seeded;

const UPRIGHT: Options = Options { max_side: 4096, may_turn: false, power_of_two_plus: None, effort: Effort::Default };

fn pack(sizes: &[UVec2], options: Options) -> (Vec<UVec2>, Vec<Option<Spot>>) {
    packer::pack(sizes, &options, &Progress::default())
}

fn random_sizes(count: usize) -> Vec<UVec2> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..count).map(|_| uvec2(random.u32(4..60), random.u32(4..60))).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn rectangles_stay_on_their_pages_and_never_overlap(
        sizes in prop::collection::vec((1..40_u32, 1..40_u32).prop_map(UVec2::from), 0..90),
        side_bits in 5..9_u32,
        (may_turn, power_of_two, fast) in any::<(bool, bool, bool)>(),
    ) {
        let max_side = (1 << side_bits) + 2;
        let effort = if fast { Effort::Fast } else { Effort::Default };
        let (pages, spots) = pack(&sizes, Options { max_side, may_turn, power_of_two_plus: power_of_two.then_some(2), effort });
        let mut placed = vec![Vec::<Rect>::new(); pages.len()];
        for (size, spot) in sizes.into_iter().zip(spots) {
            prop_assert_eq!(spot.is_some(), size.max_element() <= max_side);
            let Some(spot) = spot else { continue };
            let rect = Rect { min: spot.position, size: if spot.turned { size.yx() } else { size } };
            prop_assert!(may_turn || !spot.turned);
            prop_assert!(rect.max().cmple(pages[spot.page]).all());
            prop_assert!(placed[spot.page].iter().all(|other| !other.overlaps(&rect)));
            placed[spot.page].push(rect);
        }
        prop_assert!(placed.iter().all(|rects| !rects.is_empty()));
        for side in pages.iter().flat_map(UVec2::to_array) {
            prop_assert!(side <= max_side && (!power_of_two || (side - 2).is_power_of_two()));
        }
    }
}

#[test]
fn equal_tiles_leave_no_waste() {
    assert_eq!(pack(&[uvec2(100, 100); 30], UPRIGHT).0[0].element_product(), 300_000);
    let pages = pack(&[uvec2(64, 64); 40], Options { max_side: 256, power_of_two_plus: Some(0), ..UPRIGHT }).0;
    assert_eq!(pages, [uvec2(256, 256), uvec2(256, 256), uvec2(256, 128)]);
}

#[test]
fn the_default_effort_is_tight() {
    let sizes = random_sizes(300);
    let area: u32 = sizes.iter().map(|size| size.element_product()).sum();
    assert!(f64::from(area) / f64::from(pack(&sizes, UPRIGHT).0[0].element_product()) > 0.985);
}

#[test]
fn the_layout_does_not_depend_on_the_number_of_threads() {
    let with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| pack(&random_sizes(200), Options { may_turn: true, ..UPRIGHT }))
    };
    assert_eq!(with(1), with(5));
}

#[test]
fn a_cancelled_job_places_nothing() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(packer::pack(&random_sizes(50), &Options { effort: Effort::Best, ..UPRIGHT }, &progress).0, []);
}
