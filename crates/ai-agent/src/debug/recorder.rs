//! Writing a recording.
//!
//! A recording is a row of chunks, each its length as a little-endian `u32` and then a [`Chunk`] in
//! the [`FORMAT`]. Each is flushed whole, so a crash loses at most the last second.

use std::io::{self, Write};
use std::path::Path;

use ai_core::{Drawing, Format};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Note, Snapshot};
use crate::{Ai, Host};

pub(super) const FORMAT: Format = Format { name: "recording", magic: *b"LURKREC\n", version: 1 };
/// The most bytes in a chunk, before and after it is unpacked.
pub(super) const LARGEST_CHUNK: usize = 64 << 20;

/// Bytes are postcard packed by LZ4, with their unpacked length first.
#[derive(Serialize, Deserialize)]
pub(super) enum Chunk {
    /// A [`Drawing`]. It replaces any before it.
    Level(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A list of [`Snapshot`]s, which is unpacked only when it is wanted, from the first time to the last.
    Frames([f64; 2], Vec<Note>, #[serde(with = "serde_bytes")] Vec<u8>),
}

/// Records a game for `lurker view`: ten snapshots a second, and every event. It holds at most a
/// second of that in memory. Call [`finish`](Self::finish) to learn of a last error.
pub struct Recorder {
    /// How many agents it has [watched](crate::Agent::watch), besides those that the game does: the
    /// ones with the lowest ids. 8 by default.
    pub watches: usize,
    writer: Box<dyn Write + Send + Sync>,
    /// The level's own drawing, and how many meshes have been written with it.
    level: (Drawing, Option<usize>),
    /// The time of each snapshot in this chunk. Each is turned into bytes at once, to spread the work.
    times: Vec<f64>,
    snapshots: Vec<u8>,
    notes: Vec<Note>,
    next_at: f64,
}

impl Recorder {
    /// Records to a file, which is replaced.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        std::fs::File::create(path).map(Self::new)
    }

    /// Records to anything.
    pub fn new(writer: impl Write + Send + Sync + 'static) -> Self {
        let (times, snapshots, notes, level) = Default::default();
        Self { watches: 8, writer: Box::new(writer), level, times, snapshots, notes, next_at: 0.0 }
    }

    /// Shows the level's own floors and walls, as `Level::draw` gives them, under the navmesh.
    #[must_use]
    pub fn with_level(mut self, level: Drawing) -> Self {
        self.level = (level, None);
        self
    }

    /// Call it after each frame.
    pub fn record<E: Copy>(
        &mut self,
        ai: &Ai<E>,
        host: &mut impl Host<Entity = E>,
    ) -> io::Result<()> {
        const INTERVAL: f64 = 0.099;
        const SNAPSHOTS_A_CHUNK: usize = 10;
        const FIGURES_A_CHUNK: usize = 20_000;
        const NOTES_A_CHUNK: usize = 10_000;
        self.notes.extend(Note::of_frame(ai).take(NOTES_A_CHUNK.saturating_sub(self.notes.len())));
        // Time goes back when a save is restored.
        if (self.next_at - INTERVAL - 1e-6..self.next_at).contains(&ai.now()) && self.next_at > 0.0
        {
            return Ok(());
        }
        self.next_at = ai.now() + INTERVAL;
        self.write_level(ai)?;
        let snapshot = Snapshot::take(ai, host, Vec3::ZERO, f32::INFINITY);
        let agents = snapshot.figures.iter().filter(|figure| figure.is_agent).take(self.watches);
        for entity in agents.filter_map(|figure| ai.entity(figure.id)) {
            host.agent(entity).into_iter().for_each(|agent| agent.watch(true));
        }
        postcard::to_extend(&snapshot, &mut self.snapshots).map_err(io::Error::other)?;
        self.times.push(snapshot.seconds);
        let is_large = snapshot.figures.len() * self.times.len() > FIGURES_A_CHUNK;
        if is_large || self.times.len() == SNAPSHOTS_A_CHUNK { self.flush() } else { Ok(()) }
    }

    /// Writes what is left. Dropping it does that too, but cannot tell of an error.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()
    }

    #[cfg_attr(
        not(feature = "nav"),
        expect(unused_variables, unused_mut, reason = "only meshes are drawn")
    )]
    fn write_level<E: Copy>(&mut self, ai: &Ai<E>) -> io::Result<()> {
        #[cfg(feature = "nav")]
        let meshes = Some(ai.scene.meshes_set());
        #[cfg(not(feature = "nav"))]
        let meshes = Some(0);
        if std::mem::replace(&mut self.level.1, meshes) == meshes {
            return Ok(());
        }
        let mut drawing = self.level.0.clone();
        #[cfg(feature = "nav")]
        ai.scene.mesh().into_iter().for_each(|mesh| mesh.draw(&mut drawing));
        self.write(&Chunk::Level(pack(&to_bytes(&drawing)?)?))
    }

    fn flush(&mut self) -> io::Result<()> {
        let (times, notes) = (std::mem::take(&mut self.times), std::mem::take(&mut self.notes));
        let Some((&first, &last)) = times.first().zip(times.last()) else { return Ok(()) };
        // In postcard, a list is its length and then its items.
        let list = [to_bytes(&times.len())?, std::mem::take(&mut self.snapshots)].concat();
        self.write(&Chunk::Frames([first, last], notes, pack(&list)?))
    }

    fn write(&mut self, chunk: &Chunk) -> io::Result<()> {
        let bytes = FORMAT.write(chunk);
        self.writer.write_all(&(bytes.len() as u32).to_le_bytes())?;
        self.writer.write_all(&bytes)?;
        self.writer.flush()
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        _ = self.flush();
    }
}

fn to_bytes(contents: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_vec(contents).map_err(io::Error::other)
}

fn pack(bytes: &[u8]) -> io::Result<Vec<u8>> {
    // LZ4 may make it a little longer, and the notes come on top.
    if bytes.len() > LARGEST_CHUNK / 8 * 7 {
        return Err(io::Error::other(
            "a second of the recording is over the limit of 56 MB; watch fewer agents",
        ));
    }
    Ok(lz4_flex::block::compress_prepend_size(bytes))
}
