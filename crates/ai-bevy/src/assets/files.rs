//! The kinds of asset, and their loader.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use ai_agent::core::Source;
use ai_agent::core::internal::MAX_INCLUDES;
use bevy_app::App;
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, AssetServer, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;

/// A tree's text, and that of the files it includes. It is compiled for each [`AgentFiles`](super::AgentFiles).
#[derive(Asset, TypePath)]
pub struct TreeFile {
    pub(super) source: Source,
    pub(super) included: Vec<Source>,
}

/// Senses.
#[cfg(feature = "perception")]
#[derive(Asset, TypePath)]
pub struct SensesFile(pub ai_agent::perception::Senses);

/// A query, which trees name by its file's stem.
#[cfg(feature = "eqs")]
#[derive(Asset, TypePath)]
pub struct QueryFile(pub String, pub ai_agent::eqs::Query);

/// A table with a row for each stat.
#[cfg(feature = "stats")]
#[derive(Asset, TypePath)]
pub struct StatsFile(pub ai_agent::stats::Stats);

/// A `.nav` file.
#[cfg(feature = "nav")]
#[derive(Asset, TypePath)]
pub struct NavMeshFile(pub ai_agent::nav::NavMesh);

pub(crate) trait File: Asset + Sized {
    fn read(name: &str, bytes: &[u8]) -> Result<Self, BevyError>;

    /// Where it keeps the files that it includes, and itself.
    fn sources(&mut self) -> Option<(&Source, &mut Vec<Source>)> {
        None
    }
}

impl File for TreeFile {
    fn read(name: &str, bytes: &[u8]) -> Result<Self, BevyError> {
        Ok(Self { source: Source::from_bytes(name, bytes)?, included: Vec::new() })
    }

    fn sources(&mut self) -> Option<(&Source, &mut Vec<Source>)> {
        Some((&self.source, &mut self.included))
    }
}

#[cfg(feature = "perception")]
impl File for SensesFile {
    fn read(name: &str, bytes: &[u8]) -> Result<Self, BevyError> {
        Ok(Self(ai_agent::perception::Senses::load(&Source::from_bytes(name, bytes)?)?))
    }
}

#[cfg(feature = "eqs")]
impl File for QueryFile {
    fn read(name: &str, bytes: &[u8]) -> Result<Self, BevyError> {
        let stem = std::path::Path::new(name).file_stem().unwrap_or_default().display().to_string();
        Ok(Self(stem, ai_agent::eqs::Query::load(&Source::from_bytes(name, bytes)?)?))
    }
}

#[cfg(feature = "stats")]
impl File for StatsFile {
    fn read(name: &str, bytes: &[u8]) -> Result<Self, BevyError> {
        Ok(Self(ai_agent::stats::Table::read(name, bytes)?.stats()?))
    }
}

#[cfg(feature = "nav")]
impl File for NavMeshFile {
    fn read(_: &str, bytes: &[u8]) -> Result<Self, BevyError> {
        Ok(Self(ai_agent::nav::NavMesh::from_bytes(bytes)?))
    }
}

/// It claims no extension, so it is picked by the type of the handle.
#[derive(TypePath)]
struct Loader<F: TypePath>(PhantomData<F>);

impl<F: File> AssetLoader for Loader<F> {
    type Asset = F;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<F, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut file = F::read(&context.path().path().display().to_string(), &bytes)?;
        let Some((source, included)) = file.sources() else { return Ok(file) };
        let (mut pending, mut seen) = (source.includes(), BTreeSet::new());
        while let Some(name) = pending.pop().filter(|_| seen.len() <= MAX_INCLUDES) {
            let path = context.path().resolve_embed_str(&name)?;
            // One that is not there may come with the vocabulary; if not, compiling says so.
            if seen.insert(name.clone())
                && let Ok(bytes) = context.read_asset_bytes(path).await
            {
                pending.extend(included.push_mut(Source::from_bytes(&name, &bytes)?).includes());
            }
        }
        Ok(file)
    }
}

/// Says whether the app has assets at all.
pub(crate) fn register<F: File>(app: &mut App) -> bool {
    let has_assets = app.world().contains_resource::<AssetServer>();
    if has_assets {
        app.init_asset::<F>().register_asset_loader(Loader::<F>(PhantomData));
    }
    has_assets
}
