//! Levels to measure on.

use ai_core::{Random, Vec3};
use ai_level::Level;
use ai_nav::{NavMesh, Spot};

/// Rooms 10 m square, `across` to a side, each with a pillar and a doorway to each neighbour.
pub fn rooms(across: u32) -> Level {
    let (mut level, mut random) = (Level::new(), Random::new(1));
    level.add_box(Vec3::NEG_Y * 0.2, Vec3::new(10.0, 0.0, 10.0) * across as f32);
    for room in 0..across * across {
        let corner = Vec3::new((room % across) as f32, 0.0, (room / across) as f32) * 10.0;
        for (along, thick) in
            [(Vec3::X, Vec3::new(0.0, 3.0, 0.3)), (Vec3::Z, Vec3::new(0.3, 3.0, 0.0))]
        {
            let door = random.between(1.0, 6.4);
            level.add_box(corner, corner + along * door + thick);
            level.add_box(corner + along * (door + 2.6), corner + along * 10.0 + thick);
        }
        let pillar = corner + Vec3::new(random.between(2.0, 7.0), 0.0, random.between(2.0, 7.0));
        level.add_box(pillar, pillar + Vec3::new(1.0, 3.0, 1.0));
    }
    level
}

/// The levels in the folder `levels` of `LURKER_CORPUS`; or without that, two generated ones.
pub fn all() -> Vec<(String, Level)> {
    let Some(corpus) = std::env::var_os("LURKER_CORPUS") else {
        return vec![("rooms_40m".into(), rooms(4)), ("rooms_300m".into(), rooms(30))];
    };
    let folder = std::path::Path::new(&corpus)
        .join("levels")
        .read_dir()
        .expect("LURKER_CORPUS has a folder `levels`");
    let mut files: Vec<_> = folder.flatten().map(|entry| entry.path()).collect();
    files.sort();
    let named = |file: std::path::PathBuf| {
        (
            file.file_stem().unwrap_or_default().display().to_string(),
            Level::open(file).expect("the level loads"),
        )
    };
    files.into_iter().map(named).collect()
}

/// The same random spots of the largest island each time.
pub fn spots(mesh: &NavMesh, count: usize) -> Vec<Spot> {
    let mut random = Random::new(2);
    (0..count).filter_map(|_| mesh.random_spot(0, &mut random)).collect()
}
