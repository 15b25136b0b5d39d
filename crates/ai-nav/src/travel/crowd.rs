//! Many bodies that plan, avoid each other and move.

use std::collections::BTreeMap;

use ai_core::Pose;
use glam::Vec3;

use super::{Avoidance, Navigator};
use crate::{NavMesh, PathQueue};

/// One body of a [`Crowd`].
#[derive(Clone, Debug)]
pub struct CrowdMember {
    /// Where it is. Change it to teleport the body, or to tell where your own controller took it.
    pub pose: Pose,
    /// Its orders, its limits and how it is getting on.
    pub navigator: Navigator,
    /// A point that it keeps facing. With `None` it faces the way that it goes.
    pub focus: Option<Vec3>,
    /// Turn it off to apply [`Navigator::velocity`] and perform links yourself.
    pub moves_itself: bool,
}

/// Bodies that share a budget for paths and keep out of each other's way. You number them yourself.
#[derive(Clone)]
pub struct Crowd {
    /// Steps of path search in each frame. The default of 10,000 takes about as long as moving
    /// a thousand bodies.
    pub budget: usize,
    members: BTreeMap<u64, CrowdMember>,
    queue: PathQueue<u64>,
    avoidance: Avoidance,
}

impl Default for Crowd {
    fn default() -> Self {
        Self::new()
    }
}

impl Crowd {
    /// Nobody.
    pub fn new() -> Self {
        Self {
            budget: 10_000,
            members: BTreeMap::new(),
            queue: PathQueue::default(),
            avoidance: Avoidance::default(),
        }
    }

    /// Adds a body, in place of any with the same number.
    pub fn add(&mut self, number: u64, position: Vec3) -> &mut CrowdMember {
        let member = CrowdMember {
            pose: Pose::at(position),
            navigator: Navigator::new(),
            focus: None,
            moves_itself: true,
        };
        self.members.remove(&number);
        self.members.entry(number).or_insert(member)
    }

    /// Removes a body.
    pub fn remove(&mut self, number: u64) -> Option<CrowdMember> {
        self.members.remove(&number)
    }

    /// One body.
    pub fn get(&self, number: u64) -> Option<&CrowdMember> {
        self.members.get(&number)
    }

    /// One body, to give orders to.
    pub fn get_mut(&mut self, number: u64) -> Option<&mut CrowdMember> {
        self.members.get_mut(&number)
    }

    /// Every body, in the order of their numbers.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u64, &CrowdMember)> + Clone {
        self.members.iter().map(|(&number, member)| (number, member))
    }

    /// Every body, to give orders to.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (u64, &mut CrowdMember)> {
        self.members.iter_mut().map(|(&number, member)| (number, member))
    }

    /// Runs a frame of `seconds` on a mesh, or on a list with one for each size of walker. While
    /// the list is empty, moves wait.
    pub fn update(&mut self, meshes: &(impl AsRef<[NavMesh]> + ?Sized), seconds: f32) {
        let mesh_for = |navigator: &Navigator| NavMesh::best_fit(meshes.as_ref(), navigator.radius);
        let seconds = if seconds > 0.0 && seconds.is_finite() { seconds } else { 0.0 };
        let waiting = self.members.iter().filter(|(_, member)| member.navigator.needs_path());
        waiting.for_each(|(&number, _)| self.queue.join(number));
        self.queue.serve(self.budget.max(1), |number, finder, budget| {
            self.members.get_mut(&number).is_none_or(|CrowdMember { navigator, pose, .. }| {
                mesh_for(navigator)
                    .is_some_and(|mesh| navigator.plan(mesh, finder, pose.position, budget))
            })
        });

        self.avoidance.clear();
        for (&number, CrowdMember { navigator, pose, .. }) in &mut self.members {
            let Some(mesh) = mesh_for(navigator) else { return };
            self.avoidance.add(number, navigator.intend(mesh, pose.position, seconds));
        }
        self.avoidance.prepare();
        for (&number, CrowdMember { navigator, pose, focus, moves_itself }) in &mut self.members {
            let Some(mesh) = mesh_for(navigator) else { return };
            let velocity = navigator.avoid(mesh, &self.avoidance, number, seconds);
            if *moves_itself {
                pose.position = navigator.walk(mesh, pose.position, seconds);
                *pose = navigator.gait.turn(
                    *pose,
                    focus.map_or(velocity, |focus| focus - pose.position),
                    seconds,
                );
            }
        }
    }
}
