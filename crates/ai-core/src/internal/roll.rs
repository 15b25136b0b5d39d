//! Keeping something for each actor from frame to frame, when an ECS lists them in any order.

use crate::ActorId;

/// Items in order of id. In each frame the known ones [answer](Self::answer), new ones are
/// [added](Self::add), and the roll is [closed](Self::close). Only comings and goings cost a sort.
#[derive(Clone, Debug)]
pub struct Roll<T> {
    /// Those that have been added come after the known ones.
    items: Vec<T>,
    /// For each known item, its id and whether it has answered.
    ids: Vec<ActorId>,
    has_answered: Vec<bool>,
    /// The likely index of an id, by its lowest bits.
    guesses: Vec<u32>,
}

impl<T> Default for Roll<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ids: Vec::new(), has_answered: Vec::new(), guesses: Vec::new() }
    }
}

impl<T> Roll<T> {
    /// In order of id, while it is closed.
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a known item is.
    #[inline]
    pub fn index_of(&self, id: ActorId) -> Option<usize> {
        let slot = id.0 as usize & self.guesses.len().wrapping_sub(1);
        let guess = *self.guesses.get(slot)? as usize;
        if self.ids.get(guess) == Some(&id) {
            Some(guess)
        } else {
            self.ids.binary_search(&id).ok()
        }
    }

    /// A known item.
    #[inline]
    pub fn get(&self, id: ActorId) -> Option<&T> {
        self.items.get(self.index_of(id)?)
    }

    /// Notes that the item at this index is still here, and gives it unless it has answered already.
    #[inline]
    pub fn answer(&mut self, index: usize) -> Option<&mut T> {
        let is_first = !std::mem::replace(&mut self.has_answered[index], true);
        is_first.then(|| &mut self.items[index])
    }

    /// Adds an item that is not known.
    pub fn add(&mut self, item: T) {
        self.items.push(item);
    }

    /// Drops those that have not answered, telling `depart` of each, and takes in the new ones. Says
    /// whether there were any of either.
    pub fn close(
        &mut self,
        id_of: impl Fn(&T) -> ActorId,
        mut depart: impl FnMut(ActorId),
    ) -> bool {
        let are_all_here = self.has_answered.iter().fold(true, |all, has| all & has);
        let has_changed = !are_all_here || self.items.len() > self.ids.len();
        if has_changed {
            let mut answers = self.has_answered.iter();
            self.items.retain(|item| {
                let is_gone = answers.next() == Some(&false);
                is_gone.then(|| depart(id_of(item))).is_none()
            });
            self.items.sort_unstable_by_key(&id_of);
            self.items.dedup_by_key(|item| id_of(item));
            // Growing by doubling can leave much room that would never be used.
            if self.items.capacity() > 256 + self.items.len() * 9 / 8 {
                self.items.shrink_to(self.items.len() * 33 / 32);
            }
            self.ids.clear();
            self.ids.extend(self.items.iter().map(id_of));
            let slots = (2 * self.ids.len()).next_power_of_two();
            self.guesses.resize(slots, 0);
            for (id, index) in self.ids.iter().zip(0..) {
                self.guesses[id.0 as usize & (slots - 1)] = index;
            }
        }
        self.has_answered.clear();
        self.has_answered.resize(self.ids.len(), false);
        has_changed
    }
}
