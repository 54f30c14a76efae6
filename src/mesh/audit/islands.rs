//! Islands: triangles of one material, joined by edges whose ends match in both position and UV.

use std::hash::Hash;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::mesh::{Scene, UvSet};

/// The island of each distinct triangle, and the number of islands.
pub fn find(scene: &Scene) -> (Vec<Option<u32>>, usize) {
    let model = &*scene.model;
    // Adding zero makes -0 and 0 the same.
    let (positions, uv_sets): (_, Vec<_>) = rayon::join(
        || welded(model.positions.iter().map(|&position| (position + 0.0).to_array().map(f32::to_bits))),
        || {
            let weld = |set: &UvSet| welded(set.values.iter().map(|&uv| (uv + 0.0).to_array().map(f32::to_bits)));
            model.uv_sets.iter().map(weld).collect()
        },
    );
    let corners_of = |triangle: usize| {
        let set = scene.surface_of(triangle).uv_set;
        model.stored_uvs(set, triangle)?;
        let (at, uvs) = (model.triangles[triangle], model.uv_sets[set].triangles[triangle]);
        Some([0, 1, 2].map(|corner| [positions[at[corner] as usize], uv_sets[set][uvs[corner] as usize]]))
    };
    let triangles: Vec<_> = (0..model.distinct_triangles()).into_par_iter().map(corners_of).collect();

    // An edge is three times its triangle plus its side. Sorting edges by their lower position by
    // counting leaves only a few in each bucket to compare.
    let ends = |edge: u32| {
        let corners = triangles[edge as usize / 3].as_ref()?;
        let (a, b) = (corners[edge as usize % 3], corners[(edge as usize + 1) % 3]);
        (a != b).then(|| [a.min(b), a.max(b)])
    };
    let edges = || (0..3 * triangles.len() as u32).filter_map(|edge| Some((edge, ends(edge)?[0][0] as usize)));
    let mut starts = vec![0u32; positions.len() + 1];
    edges().for_each(|(_, bucket)| starts[bucket] += 1);
    for bucket in 1..starts.len() {
        starts[bucket] += starts[bucket - 1];
    }
    let mut sorted = vec![0; starts[positions.len()] as usize];
    for (edge, bucket) in edges() {
        starts[bucket] -= 1;
        sorted[starts[bucket] as usize] = edge;
    }

    let mut parents: Vec<u32> = (0..triangles.len() as u32).collect();
    let mut bucket = Vec::new();
    for range in starts.windows(2) {
        bucket.clear();
        let keyed = |&edge: &u32| ((ends(edge), model.part_of(edge as usize / 3).material), edge / 3);
        bucket.extend(sorted[range[0] as usize..range[1] as usize].iter().map(keyed));
        bucket.sort_unstable_by_key(|edge| edge.0);
        for pair in bucket.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let (a, b) = (root(&mut parents, pair[0].1), root(&mut parents, pair[1].1));
            parents[a.max(b) as usize] = a.min(b);
        }
    }

    // A parent always comes before its children.
    let (mut islands, mut count) = (vec![None; triangles.len()], 0);
    for triangle in (0..triangles.len()).filter(|&triangle| triangles[triangle].is_some()) {
        islands[triangle] = islands[parents[triangle] as usize].or_else(|| {
            count += 1;
            Some(count - 1)
        });
    }
    (islands, count as usize)
}

/// For each value, the index of the first that equals it.
fn welded<T: Hash + Eq>(values: impl ExactSizeIterator<Item = T>) -> Vec<u32> {
    let mut firsts = HashMap::with_capacity_and_hasher(values.len(), Default::default());
    values.zip(0..).map(|(value, index)| *firsts.entry(value).or_insert(index)).collect()
}

fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}
