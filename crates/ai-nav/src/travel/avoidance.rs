//! Bodies keeping out of each other's way. `intent` has the rules for each pair.

use ai_core::internal::{Nearby, prefetch};
use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::Intent;
use super::limits::{Limit, solve};
use crate::plane::level;
use crate::{Filter, NavMesh, Spot};

/// Walls are foreseen this many seconds ahead.
const WALL_HORIZON: f32 = 0.2;
const MOST_NEIGHBOURS: usize = 8;

/// Each with the bits of its squared distance, and its number.
type Neighbours<'a> = SmallVec<(u32, u64, &'a Intent), { MOST_NEIGHBOURS + 1 }>;

/// Everyone's intents in one frame. [`clear`](Self::clear) it, [`add`](Self::add) each body,
/// [`prepare`](Self::prepare), and then let each [avoid](crate::Navigator::avoid) the rest, in any
/// order and on any thread.
#[derive(Clone, Debug, Default)]
pub struct Avoidance {
    intents: Vec<(u64, Intent)>,
    nearby: Nearby,
}

/// What comes of avoiding.
pub(super) struct Dodge {
    pub velocity: Vec3,
    /// It is up against someone who has already arrived at its goal.
    pub meets_settler: bool,
    /// How outnumbered it is by those who come against it.
    pub opposition: f32,
}

impl Avoidance {
    /// Forgets the last frame.
    pub fn clear(&mut self) {
        self.intents.clear();
    }

    /// Adds a body. Each needs a number of its own.
    pub fn add(&mut self, number: u64, intent: Intent) {
        self.intents.push((number, intent));
    }

    /// Indexes the bodies.
    pub fn prepare(&mut self) {
        self.nearby.suit_crowding();
        self.nearby
            .rebuild(self.intents.iter().map(|(_, intent)| (intent.position, intent.reach())));
    }

    pub(super) fn dodge(
        &self,
        number: u64,
        own: &Intent,
        ground: Option<(&NavMesh, Spot, &Filter)>,
    ) -> Dodge {
        /// One who stands still does not move for less than this many metres a second.
        const LEAST_SHUFFLE: f32 = 0.1;
        /// Whoever must swerve leans this many degrees to the right, so that lanes form: in the open,
        /// and in a crush.
        const KEEP_RIGHT: [f32; 2] = [15.0, 40.0];
        let neighbours = self.neighbours(number, own);
        let is_settler = |other: &Intent| {
            other.is_idle
                && own.shares_goal_with(other)
                && own.position.distance(other.position) < 1.3 * (own.radius + other.radius)
        };
        let opposition = neighbours.iter().map(|(.., other)| own.opposition(other)).sum();
        let meets_settler = neighbours.iter().any(|(.., other)| is_settler(other));
        let mut limits: SmallVec<Limit, 32> = neighbours
            .iter()
            .filter_map(|(_, theirs, other)| own.limit(other, number < *theirs))
            .collect();
        if limits.iter().all(|limit| limit.allows(own.wanted)) {
            return Dodge { velocity: level(own.wanted), meets_settler, opposition };
        }
        limits.extend(neighbours.iter().filter_map(|(.., other)| own.contact(other)));
        if let Some((mesh, spot, filter)) = ground {
            let reach = own.speed * WALL_HORIZON;
            mesh.each_wall(spot, reach, filter, |edge, nearest| {
                let (offset, inward) = (
                    (spot.position - nearest).xz(),
                    (edge.to - edge.from).xz().perp().normalize_or_zero(),
                );
                // A corner is left to the walls that face it, as a path may bend right on it.
                if offset.dot(inward) >= offset.length() * 0.9 - 1e-3
                    && nearest != edge.from
                    && nearest != edge.to
                {
                    limits.push(Limit {
                        normal: inward,
                        least: -offset.length() / WALL_HORIZON,
                        is_soft: false,
                    });
                }
                reach
            });
        }
        let lean = Vec2::from_angle(KEEP_RIGHT[usize::from(own.squeeze > 0.0)].to_radians());
        let velocity = solve(&limits, lean.rotate(own.wanted), own.speed);
        let is_fidget = own.is_idle && velocity.length() < LEAST_SHUFFLE;
        Dodge {
            velocity: if is_fidget { Vec3::ZERO } else { level(velocity) },
            meets_settler,
            opposition,
        }
    }

    /// The nearest few, in an order that does not depend on the order in which they were added.
    fn neighbours(&self, number: u64, own: &Intent) -> Neighbours<'_> {
        let mut nearest = Neighbours::new();
        if let Some(limit) = self.nearby.elbow_room() {
            self.gather(number, own, limit, &mut nearest);
        }
        if nearest.len() < MOST_NEIGHBOURS {
            nearest.clear();
            self.gather(number, own, f32::INFINITY, &mut nearest);
        }
        nearest
    }

    #[inline]
    fn gather<'a>(&'a self, number: u64, own: &Intent, limit: f32, nearest: &mut Neighbours<'a>) {
        const AHEAD: usize = 32;
        self.nearby.each_within(own.position, own.reach(), limit, |index| {
            let Some((theirs, other)) = self.intents.get(index) else { return };
            if *theirs == number {
                // Those who were added soon after it are likely to be next, and near each other.
                self.intents.get(index + AHEAD).into_iter().for_each(prefetch);
                return;
            }
            let key = (own.position.distance_squared(other.position).to_bits(), *theirs);
            let is_nearer = |known: &(u32, u64, &Intent)| (known.0, known.1) < key;
            let is_chase = own.pursues == Some(*theirs) || other.pursues == Some(number);
            if !nearest.get(MOST_NEIGHBOURS - 1).is_some_and(is_nearer)
                && !is_chase
                && (own.position.y - other.position.y).abs() < own.height.max(other.height)
            {
                nearest.insert(nearest.partition_point(is_nearer), (key.0, key.1, other));
                nearest.truncate(MOST_NEIGHBOURS);
            }
        });
    }
}

/// [Adds](Avoidance::add) many bodies.
impl Extend<(u64, Intent)> for Avoidance {
    fn extend<I: IntoIterator<Item = (u64, Intent)>>(&mut self, intents: I) {
        self.intents.extend(intents);
    }
}
