//! The frame of a stored file: eight bytes of magic, the version and a CRC-32 of the rest as
//! little-endian `u32`s, then the contents in postcard.

use serde::Serialize;
use serde::de::DeserializeOwned;

const MAX_BYTES: usize = 256 << 20;

/// A kind of binary file, at its present version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// What errors call it, such as "save".
    pub name: &'static str,
    /// What it begins with.
    pub magic: [u8; 8],
    /// The version that is written.
    pub version: u32,
}

/// Why bytes could not be read as a [`Format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// They do not begin as it does.
    #[error("this is not a Lurker {}", .0.name)]
    Foreign(Format),
    /// A later release wrote them, with this version.
    #[error("the {} has format version {found}, and this release reads up to version {}", format.name, format.version)]
    Newer {
        /// What was expected.
        format: Format,
        /// What was found.
        found: u32,
    },
    /// They were cut short or changed.
    #[error("the {} is damaged or cut short", .0.name)]
    Damaged(Format),
    /// There are more than 256 MB of them.
    #[error("the {} is larger than the limit of {} MB", .0.name, MAX_BYTES >> 20)]
    TooLarge(Format),
}

impl Format {
    /// The bytes of a file with these contents.
    ///
    /// # Panics
    ///
    /// If postcard cannot write the type, as with a list of unknown length.
    pub fn write(self, contents: &impl Serialize) -> Vec<u8> {
        let body = postcard::to_vec(contents).expect("plain numbers and lists always serialise");
        [&self.magic[..], &self.version.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body]
            .concat()
    }

    /// The contents of a file.
    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, FormatError> {
        let damaged = FormatError::Damaged(self);
        let rest = bytes.strip_prefix(&self.magic).ok_or(FormatError::Foreign(self))?;
        if bytes.len() > MAX_BYTES {
            return Err(FormatError::TooLarge(self));
        }
        let (version, rest) = rest.split_first_chunk().ok_or(damaged)?;
        let (checksum, body) = rest.split_first_chunk().ok_or(damaged)?;
        match u32::from_le_bytes(*version) {
            found if found > self.version => Err(FormatError::Newer { format: self, found }),
            found
                if found == self.version
                    && u32::from_le_bytes(*checksum) == crc32fast::hash(body) =>
            {
                // Bytes left over mean that they were written as another type.
                postcard::from_bytes_exact(body).map_err(|_| damaged)
            }
            _ => Err(damaged),
        }
    }
}
