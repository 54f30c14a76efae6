//! Other people's atlases.

use uvscope::sprite::Sprite;
use uvscope::uv::Turn;

use super::{open, visible};
use crate::support::corpus;

fn atlas(path: &str) -> Vec<Sprite> {
    let loaded = open(corpus("atlases").join(path));
    assert_eq!(loaded.problems, []);
    loaded.sprites
}

#[test]
#[ignore = "needs UVSCOPE_CORPUS"]
fn every_atlas_has_the_counts_in_the_manifest() {
    let manifest = std::fs::read_to_string(corpus("atlases/MANIFEST.tsv")).unwrap();
    assert!(manifest.lines().count() > 10);
    for row in manifest.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let sprites = atlas(row[0]);
        let imported: Vec<_> = sprites.iter().map(|sprite| sprite.imported.as_ref().unwrap()).collect();
        let counts = [
            imported.len(),
            imported.iter().filter(|imported| imported.frame.turn != Turn::None).count(),
            imported.iter().filter(|imported| imported.frame.is_trimmed()).count(),
            imported.iter().map(|imported| imported.page.id()).collect::<foldhash::HashSet<_>>().len(),
        ];
        assert_eq!(counts.map(|count| count.to_string()), row[6..10], "{}", row[0]);
        assert!(sprites.iter().all(|sprite| sprite.texels.premultiplied == row[0].contains("pma")), "{}", row[0]);
        assert!(imported.iter().all(|imported| imported.triangles_px.is_some() == row[5].contains("polygon")));
    }
}

#[test]
#[ignore = "needs UVSCOPE_CORPUS"]
fn two_atlases_of_the_same_art_give_the_same_sprites() {
    for (a, b, count) in [
        ("plist1-untp", "plist2-untp", 20),
        ("starling-korge", "tp-hash-korge", 7),
        ("gdx-old-flame-multipage", "gdx-new-flame-trimmed", 12),
    ] {
        let [a, b] = [a, b].map(|folder| {
            let mut sprites = atlas(folder);
            sprites.sort_by(|a, b| a.name.cmp(&b.name));
            sprites
        });
        assert_eq!((a.len(), b.len()), (count, count));
        for (a, b) in a.iter().zip(&b) {
            assert!(visible(&a.texels.image) == visible(&b.texels.image), "{} and {}", a.name, b.name);
        }
    }
}

#[test]
#[ignore = "needs UVSCOPE_CORPUS"]
fn a_writer_that_swaps_turned_sizes_gives_back_its_sources() {
    for sprite in atlas("tp-hash-fastpack-swapped") {
        let source = image::open(corpus("sprites/Platformer_assets/Base_pack/Player").join(&sprite.name)).unwrap();
        assert!(visible(&sprite.texels.image) == visible(&source.into_rgba8()), "{}", sprite.name);
    }
}
