//! Numbered things that take up room, and may move at any time.

use ai_core::internal::Nearby;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) trait Bounded {
    /// The centre and radius of a sphere around it.
    fn sphere(&self) -> (Vec3, f32);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Registry<T> {
    /// In order of number.
    items: Vec<(u64, T)>,
    #[serde(skip)]
    nearby: Nearby,
    /// Whether `nearby` is up to date. Until it is, searches look at everything.
    #[serde(skip)]
    indexed: bool,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self { items: Vec::new(), nearby: Nearby::default(), indexed: false }
    }
}

impl<T: Bounded> Registry<T> {
    pub fn put(&mut self, number: u64, item: Option<T>) {
        self.indexed = false;
        match (self.items.binary_search_by_key(&number, |(number, _)| *number), item) {
            (Ok(index), Some(item)) => self.items[index].1 = item,
            (Ok(index), None) => _ = self.items.remove(index),
            (Err(index), Some(item)) => self.items.insert(index, (number, item)),
            (Err(_), None) => {}
        }
    }

    pub fn all(&self) -> &[(u64, T)] {
        &self.items
    }

    pub fn index(&mut self) {
        if !std::mem::replace(&mut self.indexed, true) {
            self.nearby.rebuild(self.items.iter().map(|(_, item)| item.sphere()));
        }
    }

    /// Visits each that may be within `radius` of `point`.
    #[inline]
    pub fn each_near(&self, point: Vec3, radius: f32, mut visit: impl FnMut(&T)) {
        if self.indexed && !self.items.is_empty() {
            self.nearby.each(point, radius, |index| visit(&self.items[index].1));
        } else {
            self.items.iter().for_each(|(_, item)| visit(item));
        }
    }
}
