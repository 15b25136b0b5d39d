//! Everyone and everything that can be sensed, as of this frame.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::internal::{Nearby, Roll, prefetch_in_array};
use crate::{ActorId, Place, Pose, Tag, Tags, Team};

/// Anything faster than this, in metres a second, was put there and did not move there.
const TELEPORT: f32 = 100.0;

/// How an actor appears to others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// Its side.
    pub team: Team,
    /// What kinds of thing it is.
    pub tags: Tags,
    /// From its feet to the top of its head, in metres.
    pub height: f32,
    /// Half its width, in metres.
    pub radius: f32,
    /// From 0, in the open, to 1, where it cannot be seen or touched, as in a locker.
    pub concealment: f32,
    /// For how many seconds the trail that it leaves can be smelt.
    pub scent: f32,
    /// Up to eight points, relative to its pose, that onlookers try to see. `None` takes three up
    /// its height.
    pub sight_points: Option<Arc<[Vec3]>>,
}

impl Presence {
    /// Something the size of a person, on this team.
    pub fn new(team: Team) -> Self {
        Self {
            team,
            tags: Tags::new(),
            height: 1.8,
            radius: 0.4,
            concealment: 0.0,
            scent: 0.0,
            sight_points: None,
        }
    }

    /// Adds a tag.
    #[must_use]
    pub fn tagged(mut self, tag: &str) -> Self {
        self.tags.push(Tag::new(tag));
        self
    }
}

/// One actor in one frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Who it is.
    pub id: ActorId,
    /// Where it is.
    pub pose: Pose,
    /// How it moved since the last frame, in metres a second.
    pub velocity: Vec3,
    /// How it appears.
    pub presence: Presence,
}

impl Body {
    /// Shows `look` the points of it that onlookers try to see, in world space.
    #[inline(always)]
    pub fn with_sight_points<R>(&self, look: impl FnOnce(&[Vec3]) -> R) -> R {
        const MOST: usize = 8;
        let Pose { position, rotation } = self.pose;
        let Some(own) = &self.presence.sight_points else {
            let up = self.up();
            return look(&Upright::SHARES.map(|share| position + up * share));
        };
        let points = own.iter().take(MOST).map(|&point| position + rotation * point);
        look(&points.collect::<SmallVec<Vec3, MOST>>())
    }

    #[inline]
    fn up(&self) -> Vec3 {
        self.pose.rotation * Vec3::Y * self.presence.height
    }
}

/// What searches need of a [`Body`], in a quarter of its memory.
#[derive(Clone, Copy, Debug)]
pub struct Upright {
    /// Where it is.
    pub feet: Vec3,
    /// From there to the top of its head, unless it has sight points of its own.
    pub up: Option<Vec3>,
    /// How far from its feet any of it reaches.
    reach: f32,
}

impl Upright {
    /// How far up the usual sight points are.
    pub const SHARES: [f32; 3] = [0.9, 0.55, 0.2];

    #[inline]
    fn of(body: &Body) -> Self {
        let Presence { height, radius, sight_points, .. } = &body.presence;
        let points = sight_points.iter().flat_map(|points| points.iter());
        Self {
            feet: body.pose.position,
            up: sight_points.is_none().then(|| body.up()),
            reach: points
                .map(|point| point.length())
                .fold(height.max(0.0) + radius.max(0.0), f32::max),
        }
    }
}

/// All the actors of a frame, by id and by place.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Body>", into = "Vec<Body>")]
pub struct Bodies {
    roll: Roll<Body>,
    /// One for each body.
    uprights: Vec<Upright>,
    /// Neutrals, the team that has the most members, and all the others. Few observers care for the
    /// first two, and so most search next to nothing.
    groups: [Group; 3],
}

#[derive(Clone, Debug, Default)]
struct Group {
    /// The team of all its members, if they must be of one.
    team: Option<Team>,
    members: Vec<u32>,
    nearby: Nearby,
    /// A member has changed since `nearby` was built.
    is_stale: bool,
}

impl Bodies {
    /// Nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces all with `actors`, `seconds` after the last update. One whose pose is not finite is
    /// left out, and so is a second with the same id.
    pub fn update<'a>(
        &mut self,
        seconds: f32,
        actors: impl IntoIterator<Item = (ActorId, Pose, &'a Presence)>,
    ) {
        self.update_with(seconds, |add| {
            actors.into_iter().for_each(|(id, pose, presence)| add(id, pose, presence))
        });
    }

    /// Like [`update`](Self::update), for actors that cannot be listed by an iterator.
    pub fn update_with(
        &mut self,
        seconds: f32,
        list: impl FnOnce(&mut dyn FnMut(ActorId, Pose, &Presence)),
    ) {
        let mut has_new_teams = false;
        list(&mut |id, pose, presence| match self.roll.index_of(id) {
            _ if !pose.is_finite() => {}
            Some(index) => has_new_teams |= self.renew(index, seconds, pose, presence),
            None => {
                self.roll.add(Body { id, pose, velocity: Vec3::ZERO, presence: presence.clone() })
            }
        });
        self.index(has_new_teams);
    }

    /// Says whether the body has changed sides.
    #[inline]
    fn renew(&mut self, index: usize, seconds: f32, pose: Pose, presence: &Presence) -> bool {
        let Some(body) = self.roll.answer(index) else { return false };
        prefetch_in_array::<Body, _>(body, 8);
        if seconds > 0.0 {
            let velocity = (pose.position - body.pose.position) / seconds;
            let has_moved = velocity.length_squared() <= TELEPORT * TELEPORT;
            body.velocity = if has_moved { velocity } else { Vec3::ZERO };
        }
        let (team, looks_the_same) = (body.presence.team, body.presence == *presence);
        if !looks_the_same {
            body.presence = presence.clone();
        }
        if !looks_the_same || body.pose != pose {
            body.pose = pose;
            self.uprights[index] = Upright::of(body);
            self.group_of(team).is_stale = true;
        }
        team != presence.team
    }

    /// All of them, in order of id.
    #[inline]
    pub fn all(&self) -> &[Body] {
        self.roll.items()
    }

    #[doc(hidden)]
    #[inline]
    pub fn uprights(&self) -> &[Upright] {
        &self.uprights
    }

    /// Where the one with this id is in [`all`](Self::all).
    #[inline]
    pub fn index_of(&self, id: ActorId) -> Option<usize> {
        self.roll.index_of(id)
    }

    /// The one with this id.
    #[inline]
    pub fn get(&self, id: ActorId) -> Option<&Body> {
        self.roll.get(id)
    }

    /// The point, or where the actor is if it still exists.
    pub fn locate(&self, place: Place) -> Option<Vec3> {
        match place {
            Place::Point(point) => Some(point),
            Place::Actor(id) => self.get(id).map(|body| body.pose.position),
        }
    }

    /// Visits each that may have some part within `radius` of `point`.
    #[inline]
    pub fn each_near<'a>(&'a self, point: Vec3, radius: f32, mut visit: impl FnMut(&'a Body)) {
        self.each_index_near(point, radius, |_| true, |index| visit(&self.all()[index]));
    }

    /// Like [`each_near`](Self::each_near), by place in [`all`](Self::all). It is quicker for
    /// passing over some of those whose team is not `wanted`.
    #[inline]
    #[doc(hidden)]
    pub fn each_index_near(
        &self,
        point: Vec3,
        radius: f32,
        wanted: impl Fn(Team) -> bool,
        mut visit: impl FnMut(usize),
    ) {
        for group in self
            .groups
            .iter()
            .filter(|group| !group.members.is_empty() && group.team.is_none_or(&wanted))
        {
            group.nearby.each(
                point,
                radius,
                #[inline(always)]
                #[expect(clippy::redundant_closure, reason = "`&mut visit` is not inlined")]
                |index| visit(index),
            );
        }
    }

    fn index(&mut self, has_new_teams: bool) {
        if self.roll.close(|body| body.id, drop) || has_new_teams {
            self.regroup();
        }
        let sphere = |&index: &u32| {
            let Upright { feet, reach, .. } = self.uprights[index as usize];
            (index as usize, (feet, reach))
        };
        for Group { members, nearby, is_stale, .. } in &mut self.groups {
            if std::mem::take(is_stale) {
                nearby.rebuild_numbered(members.iter().map(sphere));
            }
        }
    }

    fn regroup(&mut self) {
        self.uprights.clear();
        self.uprights.extend(self.roll.items().iter().map(Upright::of));
        // Boyer and Moore's vote finds the team with a majority, if one has.
        let (mut leader, mut lead) = (Team::NEUTRAL, 0);
        for team in
            self.all().iter().map(|body| body.presence.team).filter(|team| *team != Team::NEUTRAL)
        {
            leader = if lead == 0 { team } else { leader };
            lead += if team == leader { 1 } else { -1 };
        }
        for (group, team) in self.groups.iter_mut().zip([Some(Team::NEUTRAL), Some(leader), None]) {
            (group.team, group.is_stale) = (team, true);
            group.members.clear();
        }
        for index in 0..self.all().len() {
            self.group_of(self.all()[index].presence.team).members.push(index as u32);
        }
    }

    #[inline]
    fn group_of(&mut self, team: Team) -> &mut Group {
        let own = self.groups.iter().position(|group| group.team == Some(team));
        &mut self.groups[own.unwrap_or(2)]
    }
}

impl From<Vec<Body>> for Bodies {
    fn from(all: Vec<Body>) -> Self {
        let mut bodies = Self::new();
        all.into_iter().for_each(|body| bodies.roll.add(body));
        bodies.index(false);
        bodies
    }
}

impl From<Bodies> for Vec<Body> {
    fn from(bodies: Bodies) -> Self {
        bodies.all().to_vec()
    }
}
