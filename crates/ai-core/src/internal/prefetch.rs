//! Asking the processor for memory before it is needed. It never changes a result.

const CACHE_LINE: usize = 64;
/// Of something larger, only the start is asked for.
const MOST_BYTES: usize = 16 * CACHE_LINE;

/// Asks for a value or a slice, without reading it.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    prefetch_in_array::<u8, T>(value, 0);
}

/// Given a part of one item of an array of `Item`s, asks for that part of the item so many `places` on.
#[inline(always)]
pub fn prefetch_in_array<Item, T: ?Sized>(part: &T, places: usize) {
    let start = std::ptr::from_ref(part).cast::<u8>().wrapping_add(places * size_of::<Item>());
    let Some(last) = size_of_val(part).min(MOST_BYTES).checked_sub(1) else { return };
    // Something that is no larger than its alignment lies in one line.
    let lines =
        if last < align_of_val(part).min(CACHE_LINE) { 0 } else { last.div_ceil(CACHE_LINE) };
    for line in 0..lines {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(line * CACHE_LINE));
    }
    branches::prefetch_read_data::<u8, 0>(start.wrapping_add(last));
}
