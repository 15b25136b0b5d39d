//! Finds what a path that leaves a pivot can reach, by following beams from polygon to polygon.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::drape::CLEARANCE;
use super::pivots::{Hop, NEARLY_STRAIGHT, View};
use crate::mesh::{Base, NONE, Polygon, Surface};

/// Open country, where everything sees everything, takes more views than this for each polygon,
/// and gets no pivots.
const VIEWS_A_POLYGON: usize = 100;

/// A corner where a wall juts out, or runs straight on.
#[derive(Clone)]
pub(super) struct Jut {
    pub at: Vec3,
    /// The wall that starts there.
    pub edge: u32,
    /// The ways along that wall, and back along the one before it.
    walls: [Vec2; 2],
    /// The same, as unit vectors.
    headings: [Vec2; 2],
    /// The polygons round it, as a part of [`Sweep::fans`].
    fan: Range<usize>,
}

/// One side of a beam.
#[derive(Clone, Copy)]
struct Bound {
    way: Vec2,
    /// Whether the way ends at a jut, so that what lies straight behind can be left to that.
    is_jut: bool,
}

/// A part of a wedge that enters a polygon.
struct Beam {
    polygon: u32,
    /// The edge of that polygon which it comes in by, if any.
    entry: u32,
    right: Bound,
    left: Bound,
    /// All the ground so far has been near the plane of that at the apex.
    is_level: bool,
}

pub(super) struct Sweep<'a> {
    base: &'a Base,
    pub juts: Vec<Jut>,
    fans: Vec<u32>,
    /// The jut at the start of each edge, if there is one.
    jut_of: Vec<u32>,
    /// The last pivot that found a hop to each.
    found_by: Vec<u32>,
    beams: Vec<Beam>,
    pub hops: Vec<Hop>,
    /// Each with its polygon.
    pub views: Vec<(u32, View)>,
}

impl<'a> Sweep<'a> {
    pub fn new(base: &'a Base) -> Option<Self> {
        let (mut juts, mut fans) = (Vec::new(), Vec::new());
        let (mut jut_of, mut spokes) = (vec![NONE; base.edges.len()], Vec::new());
        for (polygon, index) in base.polygons.iter().zip(0..) {
            let edges = polygon.edges.clone().zip(base.edges.run(&polygon.edges));
            for (edge, wall) in edges.filter(|(_, edge)| !edge.is_exit()) {
                let back = fan_out(base, index, edge, &mut spokes)?;
                let walls = [wall.to, back].map(|end| (end - wall.from).xz());
                let headings @ [on, back] = walls.map(Vec2::normalize_or_zero);
                let slack = if on.dot(back) < 0.0 { NEARLY_STRAIGHT } else { 0.0 };
                if on.perp_dot(back) < slack {
                    spokes.iter().for_each(|&(_, edge)| jut_of[edge as usize] = juts.len() as u32);
                    let fan = fans.len()..fans.len() + spokes.len();
                    fans.extend(spokes.iter().map(|(polygon, _)| polygon));
                    juts.push(Jut { at: wall.from, edge, walls, headings, fan });
                } else if on.perp_dot(back) == 0.0 && spokes.len() > 1 {
                    // The end of a wall with no thickness has a wedge too wide to sweep.
                    return None;
                }
            }
        }
        let found_by = vec![NONE; 2 * juts.len()];
        let (beams, hops, views) = Default::default();
        Some(Self { base, juts, fans, jut_of, found_by, beams, hops, views })
    }

    /// Adds a pivot's hops and views, unless there come to be too many.
    pub fn run(&mut self, pivot: u32) -> Option<()> {
        let jut = self.juts[pivot as usize / 2].clone();
        let [right, left] = jut.wedge(pivot.is_multiple_of(2));
        let home = &self.base.polygons[self.fans[jut.fan.start] as usize];
        let plane =
            Plane { apex: jut.at, gradient: self.base.surfaces[home.surface as usize].gradient() };
        let fan = self.fans[jut.fan].iter();
        self.beams.extend(fan.map(|&polygon| Beam {
            polygon,
            entry: NONE,
            right,
            left,
            is_level: true,
        }));
        while let Some(mut beam) = self.beams.pop() {
            beam.is_level = beam.is_level && self.is_level(beam.polygon, plane);
            let hop = Hop::new(pivot, beam.is_level);
            self.views.push((beam.polygon, View::new(hop, beam.right.way, beam.left.way)));
            if self.views.len() > VIEWS_A_POLYGON * self.base.polygons.len() {
                return None;
            }
            self.cross(pivot, plane, &beam);
        }
        Some(())
    }

    /// Whether all the ground of a polygon is near a plane.
    #[inline]
    fn is_level(&self, polygon: u32, plane: Plane) -> bool {
        let Polygon { relief, surface, .. } = self.base.polygons[polygon as usize];
        if plane.gradient == Vec2::ZERO {
            return relief.iter().all(|&height| plane.is_near(plane.apex.with_y(height)));
        }
        !matches!(self.base.surfaces[surface as usize], Surface::Sampled(_))
            && self.base.edges_of(polygon).iter().all(|edge| plane.is_near(edge.from))
    }

    /// Takes a beam from the plane's apex across its polygon.
    fn cross(&mut self, pivot: u32, plane @ Plane { apex, .. }: Plane, beam: &Beam) {
        let indices = &self.base.polygons[beam.polygon as usize].edges;
        for (index, edge) in indices.clone().zip(self.base.edges.run(indices)) {
            let [from, to] = [edge.from, edge.to].map(|end| (end - apex).xz());
            let past_right = beam.right.way.perp_dot(from);
            let starts_inside = (past_right >= 0.0) & (from.perp_dot(beam.left.way) >= 0.0);
            let jut = self.jut_of[index as usize];
            if starts_inside && jut != NONE && !beam.right.hides(from) && !beam.left.hides(from) {
                self.add_hop(pivot, plane, jut, beam.is_level);
            }
            let crosses_right = (past_right <= 0.0) & (beam.right.way.perp_dot(to) >= 0.0);
            let is_met = (starts_inside | crosses_right) & (from.perp_dot(to) > 0.0);
            if is_met && edge.is_exit() && index != beam.entry {
                let far = Bound { way: to, is_jut: self.jut_of[edge.twin as usize] != NONE };
                self.beams.push(Beam {
                    polygon: edge.beyond,
                    entry: edge.twin,
                    is_level: beam.is_level,
                    right: if starts_inside {
                        Bound { way: from, is_jut: jut != NONE }
                    } else {
                        beam.right
                    },
                    left: if to.perp_dot(beam.left.way) >= 0.0 { far } else { beam.left },
                });
            }
        }
    }

    /// Adds a hop to a jut that is in view, for each hand on which it can be passed.
    fn add_hop(&mut self, pivot: u32, plane: Plane, jut: u32, is_level: bool) {
        let Jut { at, walls, headings: [on, back], .. } = self.juts[jut as usize];
        let way = (at - plane.apex).xz();
        // A way along one of its walls passes the jut at that wall's other end.
        if walls.iter().any(|wall| Bound { way: way + wall, is_jut: true }.hides(way)) {
            return;
        }
        let slack = NEARLY_STRAIGHT * way.length();
        let leftward = [way.perp_dot(on), way.perp_dot(back)];
        // With the wall on the right, one goes the way that walls run.
        let is_along = way.dot(on - back);
        let passes = [
            (leftward[0] <= slack) & (leftward[1] <= slack) & (is_along >= -slack),
            (leftward[0] >= -slack) & (leftward[1] >= -slack) & (is_along <= slack),
        ];
        for (next, passes) in (2 * jut..).zip(passes) {
            if passes && way != Vec2::ZERO && self.found_by[next as usize] != pivot {
                self.found_by[next as usize] = pivot;
                self.hops.push(Hop::new(next, is_level && plane.is_near(at)));
            }
        }
    }
}

impl Jut {
    /// The right and the left bound of the ways that a taut path can leave by: from along one wall
    /// to a little beyond straight on from the other.
    fn wedge(&self, is_on_right: bool) -> [Bound; 2] {
        let [on, back] = self.walls;
        let (wall, straight, hand) = if is_on_right { (on, -back, 1.0) } else { (back, -on, -1.0) };
        let wider = straight + straight.perp() * (2.0 * NEARLY_STRAIGHT * hand);
        let open = if wall.perp_dot(wider) * hand > 0.0 { wider } else { straight };
        let [wall, open] = [Bound { way: wall, is_jut: true }, Bound { way: open, is_jut: false }];
        if is_on_right { [wall, open] } else { [open, wall] }
    }
}

impl Bound {
    #[inline]
    fn hides(&self, offset: Vec2) -> bool {
        // All of these are multiplied by the length of the way.
        let (near, aside) = (self.way.length_squared(), self.way.perp_dot(offset).abs());
        let behind = self.way.dot(offset) - near;
        self.is_jut && aside < behind.min(near) * NEARLY_STRAIGHT / 3.0
    }
}

/// The lie of the ground at a jut. What keeps to it counts as level, even on a slope.
#[derive(Clone, Copy)]
struct Plane {
    apex: Vec3,
    gradient: Vec2,
}

impl Plane {
    /// A line between two such points is sure to keep near ground that is made of them.
    #[inline]
    fn is_near(self, point: Vec3) -> bool {
        let offset = point - self.apex;
        (offset.y - self.gradient.dot(offset.xz())).abs() <= CLEARANCE / 2.0
    }
}

/// Lists the polygons round the start of a wall, each with its edge that starts there. Gives the
/// start of the wall before.
fn fan_out(
    base: &Base,
    mut polygon: u32,
    mut edge: u32,
    spokes: &mut Vec<(u32, u32)>,
) -> Option<Vec3> {
    spokes.clear();
    while spokes.len() < base.polygons.len() {
        spokes.push((polygon, edge));
        let ring = &base.polygons[polygon as usize].edges;
        let before = &base.edges[if edge == ring.start { ring.end } else { edge } as usize - 1];
        if !before.is_exit() {
            return Some(before.from);
        }
        (polygon, edge) = (before.beyond, before.twin);
    }
    None
}
