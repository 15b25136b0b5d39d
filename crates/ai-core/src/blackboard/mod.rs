//! What one agent knows, as typed keys that remember which of them changed.

mod group;
mod key;
mod keys;
mod value;

use std::sync::Arc;

pub use group::Group;
pub(crate) use key::{AnyKey, Operand};
pub use key::{Input, Key};
#[cfg(feature = "ron")]
pub(crate) use keys::Declaration;
pub use keys::{KeyError, Keys};
pub use value::{InputType, KeyType, Kind, Text, Value};

use crate::name::{NameId, Watch};

/// One agent's values for the [`Keys`] of its tree.
#[derive(Clone, Debug)]
pub struct Blackboard {
    keys: Arc<Keys>,
    values: Box<[Option<Value>]>,
    /// The keys that changed since the tree last looked.
    pub(crate) changed: Watch,
}

impl Blackboard {
    /// A blackboard with each key at its first value.
    pub fn new(keys: impl Into<Arc<Keys>>) -> Self {
        let keys = keys.into();
        let values = keys.declarations().iter().map(|key| key.initial.clone()).collect();
        Self { keys, values, changed: Watch::NOTHING }
    }

    /// What `key` holds, or `None` if it is unset or not declared.
    #[inline]
    pub fn get<T: KeyType>(&self, key: Key<T>) -> Option<T> {
        T::from_value(self.value(key.any.id)?)
    }

    /// Sets `key`. Writing the value that it already holds wakes nothing, and a NaN or infinite
    /// value unsets it.
    ///
    /// A key that the tree does not declare is ignored, so one game system can report a fact to
    /// agents of every kind. [`Keys::find`] checks a name beforehand.
    #[inline]
    pub fn set<T: KeyType>(&mut self, key: Key<T>, value: T) {
        self.write(key.any.id, Some(value.into()));
    }

    /// Unsets `key`.
    #[inline]
    pub fn clear<T: KeyType>(&mut self, key: Key<T>) {
        self.write(key.any.id, None);
    }

    /// Sets `key` to `Some` value, or unsets it.
    #[inline]
    pub fn put<T: KeyType>(&mut self, key: Key<T>, value: Option<T>) {
        self.write(key.any.id, value.map(Into::into));
    }

    /// The keys that it can hold.
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    /// Each key's name and value, in the order of declaration.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        self.keys.iter().zip(&self.values).map(|((name, _), value)| (name, value.as_ref()))
    }

    #[inline]
    pub(crate) fn prefetch(&self) {
        crate::internal::prefetch(&*self.values);
    }

    /// Asks for the memory of one key.
    #[doc(hidden)]
    #[inline]
    pub fn prefetch_key<T: KeyType>(&self, key: Key<T>) {
        let value = self.keys.index(key.any.id).and_then(|index| self.values.get(index));
        value.into_iter().for_each(crate::internal::prefetch);
    }

    #[inline]
    pub(crate) fn value(&self, id: NameId) -> Option<&Value> {
        self.values[self.keys.index(id)?].as_ref()
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, id: NameId, value: Option<Value>) {
        let Some(index) = self.keys.index(id) else { return };
        match (&mut self.values[index], value) {
            // Games renew numbers such as health in every frame.
            (Some(Value::Number(held)), Some(Value::Number(new))) if new.is_finite() => {
                if *held != new {
                    *held = new;
                    self.changed |= id.watch();
                }
            }
            (_, value) => self.replace(index, id, value),
        }
    }

    fn replace(&mut self, index: usize, id: NameId, value: Option<Value>) {
        let declared = &self.keys.declarations()[index];
        let value = match value.map(|value| value.into_kind(declared.kind)) {
            Some(None) => return warn_of_wrong_kind(&declared.name, declared.kind),
            value => value.flatten().filter(Value::is_finite),
        };
        if self.values[index] != value {
            self.values[index] = value;
            self.changed |= id.watch();
        }
    }

    /// Takes over the values of those keys that exist here with a type that can hold them.
    pub(crate) fn adopt<'a>(&mut self, values: impl Iterator<Item = (&'a str, Option<&'a Value>)>) {
        for (name, value) in values {
            let Some(declared) = self.keys.declaration(NameId::of(name)) else { continue };
            if value.is_none_or(|value| declared.kind.accepts(value.kind())) {
                self.write(declared.id, value.cloned());
            }
        }
    }
}

#[cold]
fn warn_of_wrong_kind(name: &str, kind: Kind) {
    tracing::warn!("key `{name}` holds {kind}; a value of another type was not written to it");
}
