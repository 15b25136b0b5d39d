//! Sight in two passes: a glance lists what is in the zones and bids for rays, and a look casts them.

use std::cmp::Reverse;

use ai_core::{ActorId, Attitude, Bodies, Body, LineOfSight};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Mind, Moment, Observer};
use crate::budget::Bid;
use crate::eye::{Four, Grip};
use crate::memory::Evidence;
use crate::{Impression, Perception, Sense, Sight, Subject, View};

/// Something in an observer's zones of sight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Pair {
    subject: Subject,
    attitude: Attitude,
    /// Within a third of the eye's reach.
    is_near: bool,
    /// A bit for each of its points that is in a zone.
    points: u8,
    /// While it is in sight: where it was last seen without the help of a lock.
    anchor: Option<Vec3>,
    /// Frames since it had its rays.
    waited: u32,
    /// What last blocked the view, which most likely still does.
    #[serde(skip)]
    hint: u32,
}

impl Pair {
    fn bid(&self, observer: ActorId) -> Bid {
        let reasons = [self.attitude == Attitude::Hostile, self.anchor.is_some(), self.is_near];
        let importance = reasons.into_iter().map(|reason| 1 + u32::from(reason)).product();
        let urgency = self.waited.saturating_add(1).saturating_mul(importance);
        Bid {
            urgency: Reverse(urgency),
            observer,
            subject: self.subject,
            rays: self.points.count_ones() as u8,
        }
    }

    #[inline]
    fn grip(&self, body: &Body, sight: &Sight) -> Grip {
        match self.anchor {
            Some(anchor) if anchor.distance_squared(body.pose.position) < sight.lock_on.powi(2) => {
                Grip::Locked
            }
            Some(_) => Grip::Held,
            None => Grip::Loose,
        }
    }
}

/// The points that have a bit in `mask`, moved to the front, and how many they are.
#[inline(always)]
fn chosen(points: &[Vec3], mask: u32) -> ([Vec3; 8], usize) {
    let (mut chosen, mut count) = ([Vec3::ZERO; 8], 0);
    for (bit, point) in points.iter().enumerate() {
        chosen[count % 8] = *point;
        count += (mask >> bit & 1) as usize;
    }
    (chosen, count)
}

impl Moment<'_> {
    /// A bit for each sight point of the body with this index that is in some zone.
    #[inline(always)]
    fn covers(&self, index: usize, grip: Grip) -> u8 {
        let upright = &self.bodies.uprights()[index];
        match upright.up {
            Some(up) => self.eye.covers_four(Four::up_from(upright.feet, up), grip),
            None => self.covers_own_points(index, grip),
        }
    }

    #[inline(never)]
    fn covers_own_points(&self, index: usize, grip: Grip) -> u8 {
        self.bodies.all()[index].with_sight_points(|points| self.eye.covers(points, grip))
    }

    /// How it regards a body, if that is one to be looked at.
    #[inline]
    fn regard_in_sight(&self, body: &Body) -> Option<Attitude> {
        self.regard(body.presence.team)
            .filter(|_| body.id != self.me.id && body.presence.concealment < 1.0)
    }
}

impl Observer {
    pub(crate) fn bids(&self) -> impl ExactSizeIterator<Item = Bid> {
        self.mind.pairs.iter().map(|pair| pair.bid(self.id))
    }

    /// Says how many rays it would like.
    pub(crate) fn glance(&mut self, perception: &Perception, bodies: &Bodies) -> usize {
        const KNOWN: usize = 64;
        let pairs = &mut self.mind.pairs;
        let moment = Moment::new(self.id, &self.senses, perception, bodies);
        let Some((moment, Some(sight))) = moment.as_ref().map(|it| (it, &it.profile.sight)) else {
            pairs.clear();
            return 0;
        };
        let (eye, reach) = (&moment.eye, moment.eye.reach());
        let is_near = |at: Vec3| at.distance_squared(eye.position) < reach * reach / 9.0;

        // The bodies that need no new pair, by the lowest bits of their indices. Some are overwritten.
        let mut known = [u32::MAX; KNOWN];
        known[moment.own_index % KNOWN] = moment.own_index as u32;
        // Pairs come first, as what is in sight can be kept from beyond the reach.
        pairs.retain_mut(|pair| {
            let Subject::Actor(id) = pair.subject else {
                pair.points = 0;
                return true;
            };
            let Some(index) = bodies.index_of(id) else { return false };
            let body = &bodies.all()[index];
            let Some(attitude) = moment.regard_in_sight(body) else { return false };
            known[index % KNOWN] = index as u32;
            pair.points = moment.covers(index, pair.grip(body, sight));
            (pair.attitude, pair.is_near) = (attitude, is_near(body.pose.position));
            true
        });
        let old = pairs.len();
        let place = |pairs: &[Pair], subject| {
            pairs[..old].binary_search_by_key(&subject, |pair| pair.subject).ok()
        };
        let pair = |subject, attitude, at, points| Pair {
            subject,
            attitude,
            is_near: is_near(at),
            points,
            anchor: None,
            waited: 0,
            hint: 0,
        };
        let mut admit = |body: &Body, points| {
            if place(pairs, body.id.into()).is_none()
                && let Some(attitude) = moment.regard_in_sight(body)
            {
                pairs.push(pair(body.id.into(), attitude, body.pose.position, points));
            }
        };
        bodies.each_index_near(
            eye.position,
            reach,
            |team| moment.regard(team).is_some(),
            #[inline(always)]
            |index| {
                // A processor can foresee that few are new, but not which are in view.
                let points = moment.covers(index, Grip::Loose);
                if points * u8::from(known[index % KNOWN] != index as u32) != 0 {
                    admit(&bodies.all()[index], points);
                }
            },
        );
        perception.shared.beams_nearby.each(eye.position, reach, |index| {
            let (number, team, glints) = perception.shared.beams[index];
            if let Some(attitude) = moment.regard(team).filter(|_| sight.beams) {
                let new = pair(
                    Subject::Light(number),
                    attitude,
                    glints[0],
                    eye.covers(&glints, Grip::Loose),
                );
                match place(pairs, new.subject) {
                    Some(at) => pairs[at] = Pair { waited: pairs[at].waited, ..new },
                    None => pairs.push(new),
                }
            }
        });
        if pairs.len() > old {
            pairs.sort_unstable_by_key(|pair| pair.subject);
        }
        let mut rays = 0;
        pairs.retain(|pair| {
            rays += pair.points.count_ones() as usize;
            pair.points != 0
        });
        rays
    }
}

impl Mind {
    pub(super) fn look(&mut self, moment: &Moment, walls: &(impl LineOfSight + ?Sized)) {
        let auction = &moment.perception.shared.auction;
        for pair in &mut self.pairs {
            let sense =
                if let Subject::Actor(_) = pair.subject { Sense::Sight } else { Sense::Light };
            if !auction.has_won(|| pair.bid(moment.me.id)) {
                pair.waited = pair.waited.saturating_add(1);
                self.percepts.assume_unchanged(pair.subject, sense);
                continue;
            }
            pair.waited = 0;
            let seen = match pair.subject {
                Subject::Actor(id) => pair.look_at_body(moment, id, walls),
                Subject::Light(number) => pair.look_at_beam(moment, number, walls),
                Subject::Unknown => None,
            };
            match seen {
                Some((evidence, view)) => {
                    let percept =
                        self.percepts.note(evidence, moment.profile, moment.perception.now());
                    percept.view = view.or(percept.view);
                }
                None => pair.anchor = None,
            }
        }
    }

    pub(super) fn lose_sight_of(&mut self, subject: Subject) {
        self.pairs.retain(|pair| pair.subject != subject);
    }
}

impl Pair {
    #[inline]
    fn look_at_body<'a>(
        &mut self,
        moment: &Moment<'a>,
        id: ActorId,
        walls: &(impl LineOfSight + ?Sized),
    ) -> Option<(Evidence<'a>, Option<View>)> {
        let (index, sight) = (moment.bodies.index_of(id)?, moment.profile.sight.as_ref()?);
        let (body, eye) = (&moment.bodies.all()[index], &moment.eye);
        let ((ends, count), all) = body.with_sight_points(
            #[inline(always)]
            |all| (chosen(all, self.points.into()), all.len()),
        );
        let mut clear = walls.clear_ends(eye.position, &ends[..count], &mut self.hint);
        if clear == 0 {
            return None;
        }
        let mut showing = clear.count_ones() as f32;
        if !moment.perception.environment.blockers.all().is_empty() {
            for (bit, &end) in
                ends[..count].iter().enumerate().filter(move |(bit, _)| clear >> bit & 1 != 0)
            {
                let clarity = moment.perception.environment.clarity_of_air(eye.position, end);
                showing -= 1.0 - clarity;
                clear &= !(u32::from(clarity <= 0.0) << bit);
            }
        }
        let (shown, count) = chosen(&ends[..count], Some(clear).filter(|clear| *clear != 0)?);
        let visible = showing / all as f32 * (1.0 - body.presence.concealment.max(0.0));
        let view_with = |grip, brightness, speed| {
            let view = View { visible, ..eye.best_view(&shown[..count], grip, brightness, speed)? };
            (view.strength() > sight.faintest).then_some(view)
        };
        let (grip, position) = (self.grip(body, sight), body.pose.position);
        let brightness = moment.perception.brightness_of(index, body, walls);
        let plain = view_with(
            if grip == Grip::Loose { grip } else { Grip::Held },
            brightness,
            body.velocity.length(),
        );
        self.anchor = plain.map(|_| position).or(self.anchor);
        let view = plain
            .or_else(|| (grip == Grip::Locked).then(|| view_with(grip, 1.0, f32::INFINITY))?)?;
        let impression =
            Impression { subject: self.subject, sense: Sense::Sight, position, strength: 1.0 };
        let (attitude, tags) = (self.attitude, &body.presence.tags);
        Some((
            Evidence { impression, attitude, tags, velocity: body.velocity, lasting: true },
            Some(view),
        ))
    }

    #[inline(never)]
    fn look_at_beam<'a>(
        &self,
        moment: &Moment<'a>,
        number: u64,
        walls: &(impl LineOfSight + ?Sized),
    ) -> Option<(Evidence<'a>, Option<View>)> {
        let Perception { shared, environment, .. } = moment.perception;
        let (.., glints) =
            shared.beams[shared.beams.binary_search_by_key(&number, |beam| beam.0).ok()?];
        let (glints, count) = chosen(&glints, self.points.into());
        let mut clarities = glints[..count]
            .iter()
            .map(|&glint| (glint, environment.clarity(walls, moment.eye.position, glint)));
        let (position, strength) = clarities.find(|(_, clarity)| *clarity > 0.0)?;
        let impression =
            Impression { subject: self.subject, sense: Sense::Light, position, strength };
        Some((
            Evidence {
                impression,
                attitude: self.attitude,
                tags: &[],
                velocity: Vec3::ZERO,
                lasting: true,
            },
            None,
        ))
    }
}
