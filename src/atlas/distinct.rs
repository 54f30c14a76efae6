//! Finds the items that repeat an earlier one: duplicates on the way out, aliases on the way in.

/// The first item with each key, and for every item the index of its own among those.
pub fn by_key<T, K: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> (Vec<T>, Vec<usize>) {
    let (mut firsts, mut seen) = (Vec::new(), foldhash::HashMap::default());
    let indices = items.into_iter().map(|item| {
        *seen.entry(key(&item)).or_insert_with(|| {
            firsts.push(item);
            firsts.len() - 1
        })
    });
    let indices = indices.collect();
    (firsts, indices)
}
