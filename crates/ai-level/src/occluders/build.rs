//! Builds a binary tree from the top, cutting where a ray is least likely to enter both sides. Then
//! it gathers that into wide nodes, in the way that leaves a ray the fewest to enter.

use std::ops::Range;

use glam::{Vec3, Vec3A, Vec3Swizzles};

use super::{DEEPEST, LANES, Leaf, Node, Occluders};

const BINS: usize = 16;
/// Below this depth groups are simply halved, so that no tree is deeper than a search can go.
const CAREFUL_DEPTH: usize = DEEPEST - 32;

/// The work in a box grows more slowly than the number of its leaves.
const DEPTH_EXPONENT: f32 = 0.8;

const EMPTY: Node = Node {
    bounds: [[[f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]]; 3],
    branches: 0,
    first_node: 0,
    first_leaf: 0,
};

#[derive(Clone, Copy)]
struct Bounds {
    low: Vec3A,
    high: Vec3A,
}

impl Bounds {
    const EMPTY: Self = Self { low: Vec3A::MAX, high: Vec3A::MIN };

    fn point(point: Vec3A) -> Self {
        Self { low: point, high: point }
    }

    fn of(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::EMPTY, Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn centre(self) -> Vec3A {
        self.low * 0.5 + self.high * 0.5
    }

    fn half_area(self) -> f32 {
        let size = self.high - self.low;
        seen_area(size.yzx() * size.zxy())
    }
}

/// How much rays see of something, given its areas along x, y and z. Lines of sight are mostly level.
fn seen_area(areas: Vec3A) -> f32 {
    areas.abs().dot(Vec3A::new(1.0, 0.3, 1.0))
}

struct Item<'a> {
    bounds: Bounds,
    triangle: &'a [Vec3; 3],
}

fn bounds_of(items: &[Item]) -> Bounds {
    Bounds::of(items.iter().map(|item| item.bounds))
}

pub(super) fn build(triangles: &[[Vec3; 3]]) -> Occluders {
    let blocks = |[a, b, c]: &&[Vec3; 3]| (b - a).cross(c - a).try_normalize().is_some();
    let item =
        |triangle: &'_ [Vec3; 3]| Bounds::of(triangle.map(|corner| Bounds::point(corner.into())));
    let mut items: Vec<_> = triangles
        .iter()
        .filter(blocks)
        .map(|triangle| Item { bounds: item(triangle), triangle })
        .collect();
    let mut tree = Occluders::default();
    if !items.is_empty() {
        let mut groups = Vec::new();
        let root = divide(&mut groups, &mut items, 0, 0);
        tree.nodes.push(EMPTY);
        fill_node(&mut tree, 0, &groups, root, &items);
    }
    tree
}

/// A node of the binary tree.
struct Group {
    bounds: Bounds,
    items: Range<usize>,
    /// How much rays see of its triangles.
    surface: f32,
    /// The indices of its two parts, unless it fits into a leaf.
    parts: Option<[usize; 2]>,
    /// For up to one lane of a wide node, up to two and so on: the least sum of the areas of the
    /// nodes within it, and the lanes that its first part then takes. With none, it stays whole.
    plans: [(f32, usize); LANES],
}

/// Adds the group of `items`, which begin at `first` among all, and gives its index.
fn divide(groups: &mut Vec<Group>, items: &mut [Item], first: usize, depth: usize) -> usize {
    let surface = |Item { triangle: [a, b, c], .. }: &Item| seen_area((b - a).cross(c - a).into());
    let mut group = Group {
        surface: 0.0,
        bounds: bounds_of(items),
        items: first..first + items.len(),
        parts: None,
        plans: [(0.0, 0); LANES],
    };
    if items.len() > LANES {
        let cut =
            (depth < CAREFUL_DEPTH).then(|| partition(items)).flatten().unwrap_or(items.len() / 2);
        let (left, right) = items.split_at_mut(cut);
        let parts =
            [divide(groups, left, first, depth + 1), divide(groups, right, first + cut, depth + 1)];
        let [left, right] = parts.map(|part| &groups[part].plans);
        let shared = |lanes: usize| {
            let plans =
                (1..lanes).map(|taken| (left[taken - 1].0 + right[lanes - taken - 1].0, taken));
            plans.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let whole = group.bounds.half_area() + shared(LANES).map_or(0.0, |(area, _)| area);
        group.plans = std::array::from_fn(|index| {
            shared(index + 1)
                .filter(|(area, _)| index + 1 == LANES || *area <= whole)
                .unwrap_or((whole, 0))
        });
        group.parts = Some(parts);
        group.surface = groups[parts[0]].surface + groups[parts[1]].surface;
    } else {
        group.surface = items.iter().map(surface).sum();
    }
    groups.push(group);
    groups.len() - 1
}

/// Lists the groups that stand for one in up to so many lanes.
fn spread(groups: &[Group], group: usize, lanes: usize, children: &mut Vec<usize>) {
    match (groups[group].parts, groups[group].plans[lanes - 1].1) {
        (Some([left, right]), taken @ 1..) => {
            spread(groups, left, taken, children);
            spread(groups, right, lanes - taken, children);
        }
        _ => children.push(group),
    }
}

fn fill_node(tree: &mut Occluders, index: usize, groups: &[Group], group: usize, items: &[Item]) {
    let mut children = Vec::new();
    spread(groups, group, LANES, &mut children);
    // The fullest box is the likeliest to block a ray that enters it, so it is searched first.
    let fullness = |child: usize| groups[child].surface / groups[child].bounds.half_area();
    children.sort_by(|&a, &b| fullness(b).total_cmp(&fullness(a)));
    children.sort_by_key(|&child| groups[child].parts.is_none());

    let branches = children.partition_point(|&child| groups[child].parts.is_some());
    let (first_node, first_leaf) = (tree.nodes.len(), tree.leaves.len() as u32);
    let mut node =
        Node { branches: branches as u32, first_node: first_node as u32, first_leaf, ..EMPTY };
    for (lane, bounds) in children.iter().map(|&child| groups[child].bounds).enumerate() {
        // Rounding must not let a ray miss the box of a triangle that it hits.
        let margin = bounds.low.abs().max(bounds.high.abs()) * 1e-6 + 1e-4;
        for (axis, [low, high]) in node.bounds.iter_mut().enumerate() {
            low[lane] = bounds.low[axis] - margin[axis];
            high[lane] = bounds.high[axis] + margin[axis];
        }
    }
    tree.nodes[index] = node;
    tree.nodes.resize(first_node + branches, EMPTY);
    children.drain(branches..).for_each(|leaf| add_leaf(tree, &items[groups[leaf].items.clone()]));
    for (index, child) in (first_node..).zip(children) {
        fill_node(tree, index, groups, child, items);
    }
}

fn add_leaf(tree: &mut Occluders, items: &[Item]) {
    let lanes = |part: fn(&[Vec3; 3]) -> Vec3| {
        [0, 1, 2]
            .map(|axis| std::array::from_fn(|lane| part(items[lane % items.len()].triangle)[axis]))
    };
    let edges = [lanes(|[a, b, _]| b - a), lanes(|[a, _, c]| c - a)];
    tree.leaves.push(Leaf { corner: lanes(|[a, _, _]| *a), edges });
}

/// Reorders `items` about the cheapest cut, and says where it is. `None` if they all share a centre.
fn partition(items: &mut [Item]) -> Option<usize> {
    let centres = Bounds::of(items.iter().map(|item| Bounds::point(item.bounds.centre())));
    let scale = BINS as f32 / (centres.high - centres.low);
    let bin_of = |item: &Item, axis: usize| {
        (((item.bounds.centre() - centres.low) * scale)[axis] as usize).min(BINS - 1)
    };
    let mut best: Option<(f32, usize, usize)> = None;
    for axis in 0..3 {
        let mut bins = [(Bounds::EMPTY, 0usize); BINS];
        for item in &*items {
            let bin = &mut bins[bin_of(item, axis)];
            *bin = (bin.0.union(item.bounds), bin.1 + 1);
        }
        let join = |a: (Bounds, usize), b: (Bounds, usize)| (a.0.union(b.0), a.1 + b.1);
        let (mut below, mut above) = (bins, bins);
        for bin in 1..BINS {
            below[bin] = join(below[bin], below[bin - 1]);
            above[BINS - 1 - bin] = join(above[BINS - 1 - bin], above[BINS - bin]);
        }
        for cut in (1..BINS).filter(|&cut| below[cut - 1].1 > 0 && above[cut].1 > 0) {
            let cost = [below[cut - 1], above[cut]].map(|(bounds, count)| {
                bounds.half_area() * (count.div_ceil(LANES) as f32).powf(DEPTH_EXPONENT)
            });
            if best.is_none_or(|(least, ..)| cost[0] + cost[1] < least) {
                best = Some((cost[0] + cost[1], axis, cut));
            }
        }
    }
    let (_, axis, cut) = best?;
    let mut left = 0;
    for index in 0..items.len() {
        if bin_of(&items[index], axis) < cut {
            items.swap(index, left);
            left += 1;
        }
    }
    Some(left)
}
