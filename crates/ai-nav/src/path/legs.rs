//! From the ways that a search found to the points of a path.
//!
//! A path is cut into legs at each link, and at each gate where the cost of the ground changes. Gates
//! are slid along their edges to where the path costs least, and each leg is then pulled taut alone.

use std::ops::Range;

use glam::Vec3;

use super::cone::cheapest_point;
use super::funnel::{self, Bend};
use super::hops::Hops;
use super::search::{Node, Search, Terrain};
use super::{Crossing, Path, drape};
use crate::features::Port;
use crate::{NavMesh, Spot};

#[derive(Clone)]
struct Leg {
    start: Spot,
    end: Vec3,
    /// The part of [`Legs::edges`] that it crosses.
    edges: Range<usize>,
    rate: f32,
    next: Joint,
}

#[derive(Clone, Copy)]
enum Joint {
    Gate(u32),
    Link(Port),
    Goal,
}

/// How much is left to do to make a path.
#[derive(Clone, Copy, Default)]
enum Form {
    /// Each leg must be pulled taut.
    #[default]
    Slack,
    /// There is one leg, and the bends are its own.
    Taut,
    /// The bends between these ends are all there is to it, as no bump or feature is on the way.
    Level([Vec3; 2]),
}

#[derive(Clone, Default)]
pub(super) struct Legs {
    legs: Vec<Leg>,
    edges: Vec<u32>,
    /// The polygon that the last try at a single leg stopped in, if it did.
    pub stop: Option<u32>,
    form: Form,
    /// The rest is scratch memory.
    corridor: Vec<u32>,
    bends: Vec<Bend>,
    ground: drape::Profile,
}

impl Legs {
    /// Makes one straight leg, if no path can cost less.
    pub fn go_straight(&mut self, terrain: &Terrain, start: Spot, goal: Spot) -> bool {
        self.bends.clear();
        self.thread(terrain, start, goal, terrain.filter.cheapest(terrain.mesh))
    }

    /// Makes one leg of the way that was found between pivots, if it is all over plain ground.
    pub fn go_round(&mut self, terrain: &Terrain, start: Spot, hops: &Hops, goal: Spot) -> bool {
        self.bends.clear();
        self.bends.extend(hops.bends(terrain.mesh).map(|(at, on_left)| Bend {
            at,
            edge: 0,
            on_left,
        }));
        self.bends.reverse();
        if hops.is_level() && !terrain.mesh.is_cut() {
            self.form = Form::Level([start.position, goal.position]);
            return true;
        }
        !self.bends.is_empty() && self.thread(terrain, start, goal, 1.0)
    }

    /// Makes one leg through the bends, if all the ground on the way has this `rate`.
    fn thread(&mut self, terrain: &Terrain, start: Spot, goal: Spot, rate: f32) -> bool {
        let is_open = |polygon| terrain.is_like(polygon, rate);
        self.stop = if terrain.rate(start.polygon) == Some(rate) {
            funnel::thread(terrain.mesh, start, goal, &mut self.edges, &mut self.bends, is_open)
                .err()
        } else {
            Some(start.polygon)
        };
        self.legs.clear();
        self.legs.push(Leg {
            start,
            end: goal.position,
            edges: 0..self.edges.len(),
            rate,
            next: Joint::Goal,
        });
        self.form = Form::Taut;
        self.stop.is_none()
    }

    /// Takes the way that ends with the node `last`.
    pub fn retrace(&mut self, terrain: &Terrain, search: &Search, last: u32, goal: Vec3) {
        let mesh = terrain.mesh;
        self.legs.clear();
        self.edges.clear();
        let (mut end, mut next, mut first) = (goal, Joint::Goal, 0);
        let mut nodes = search.lineage(last).peekable();
        while let Some(node) = nodes.next() {
            let is_edge = (node.way as usize) < mesh.edges.len();
            if is_edge && nodes.peek().is_some_and(|parent| parent.cone.rate == node.cone.rate) {
                self.edges.push(node.way);
                self.add_passed(mesh, node);
                continue;
            }
            self.edges[first..].reverse();
            let start = Spot { position: search.corners.apex(node.cone).at, polygon: node.polygon };
            self.legs.push(Leg {
                start,
                end,
                edges: first..self.edges.len(),
                rate: node.cone.rate,
                next,
            });
            first = self.edges.len();
            self.add_passed(mesh, node);
            (end, next) =
                match mesh.features.ports.get((node.way as usize).wrapping_sub(mesh.edges.len())) {
                    Some(port) => (port.ends[0].position, Joint::Link(*port)),
                    None => (start.position, Joint::Gate(node.way)),
                };
        }
        self.legs.reverse();
        self.form = Form::Slack;
        self.slide_gates(terrain);
    }

    /// Adds the edges that a node crossed before its own, the last first.
    #[inline]
    fn add_passed(&mut self, mesh: &NavMesh, node: &Node) {
        let mut way = node.way;
        while way != node.first {
            // The polygon before it has only one other exit.
            way = mesh.edges[mesh.edges[way as usize].next_exit as usize].twin;
            self.edges.push(way);
        }
    }

    fn slide_gates(&mut self, terrain: &Terrain) {
        const MOST_ROUNDS: usize = 16;
        const SETTLED: f32 = 0.02;
        for _ in 0..MOST_ROUNDS {
            let mut moved = 0f32;
            for index in 0..self.legs.len() {
                let Joint::Gate(edge) = self.legs[index].next else { continue };
                let (before, after) =
                    (self.pull(terrain, index).0, self.pull(terrain, index + 1).1);
                let rates = [index, index + 1].map(|leg| self.legs[leg].rate);
                let cost =
                    |gate: Vec3| rates[0] * gate.distance(before) + rates[1] * gate.distance(after);
                let gate = cheapest_point(&terrain.mesh.edges[edge as usize], cost);
                moved = moved.max(gate.distance(self.legs[index].end));
                (self.legs[index].end, self.legs[index + 1].start.position) = (gate, gate);
            }
            if moved < SETTLED {
                return;
            }
        }
    }

    /// The point of a taut leg before its end, and the one after its start.
    fn pull(&mut self, terrain: &Terrain, index: usize) -> (Vec3, Vec3) {
        let Leg { start, end, edges, .. } = &self.legs[index];
        funnel::pull(
            terrain.mesh,
            start.position,
            *end,
            &self.edges[edges.clone()],
            &mut self.bends,
        );
        let mut bends = self.bends.iter().map(|bend| bend.at);
        (
            bends.clone().rfind(|bend| bend != end).unwrap_or(start.position),
            bends.find(|bend| *bend != start.position).unwrap_or(*end),
        )
    }

    /// Fills in all of `path` but whether it is complete, and says how many steps that was worth.
    pub fn write(&mut self, terrain: &Terrain, path: &mut Path) -> usize {
        /// Enough for most paths, so that one which is reused seldom has to grow.
        const ROOM: usize = 10;
        let mesh = terrain.mesh;
        path.points.clear();
        path.points.reserve(ROOM);
        path.links.clear();
        path.doors.clear();
        if let Form::Level([start, goal]) = self.form {
            let points =
                [start].into_iter().chain(self.bends.iter().map(|bend| bend.at)).chain([goal]);
            let mut kept = drape::Points::after(&mut path.points);
            points.for_each(|point| kept.push(point));
            path.cost = path.length();
            return self.bends.len();
        }
        path.cost = 0.0;
        let mut polygon = terrain.home;
        for Leg { start, end, edges, rate, next } in &self.legs {
            let mut corridor = &self.edges[edges.clone()];
            if let Form::Slack = self.form {
                corridor.clone_into(&mut self.corridor);
                let is_open = |polygon| terrain.is_like(polygon, *rate);
                funnel::straighten(
                    mesh,
                    start.position,
                    *end,
                    &mut self.corridor,
                    &mut self.bends,
                    is_open,
                );
                corridor = &self.corridor;
            }
            let (first, start) = (path.points.len(), mesh.spot(start.polygon, start.position));
            drape::drape(mesh, start, corridor, &self.bends, &mut self.ground, &mut path.points);
            path.cost += rate * super::length(&path.points[first..]);

            let entered = corridor.iter().map(|&edge| mesh.edges[edge as usize].beyond);
            for next in [start.polygon].into_iter().chain(entered).take_while(|_| mesh.is_cut()) {
                path.cost += terrain.toll(std::mem::replace(&mut polygon, next), next);
                path.doors.extend(mesh.doors(next).map(|(number, _)| number));
            }
            match next {
                // The next leg begins with the same point.
                Joint::Gate(_) => _ = path.points.pop(),
                Joint::Link(Port { ends: [from, to], number, link }) => {
                    path.cost += terrain.filter.link_rate(link).unwrap_or(1.0)
                        * from.position.distance(to.position);
                    path.links.push(Crossing {
                        point: path.points.len() - 1,
                        number: *number,
                        kind: link.kind,
                    });
                }
                Joint::Goal => {}
            }
        }
        path.doors.dedup();
        self.edges.len()
    }
}
