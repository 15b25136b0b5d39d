//! What reading each kind of file costs, at a usual size and at ten times that:
//! `cargo bench -p lurker-games --bench readers`.

use std::error::Error;
use std::time::Instant;

use ai_agent::debug::{Recorder, Recording};
use ai_agent::eqs::Query;
use ai_agent::nav::NavMesh;
use ai_agent::perception::Senses;
use ai_agent::stats::Table;
use ai_agent::{Agent, Ai, Pose, Roster, Save, Vec3, vocabulary};
use ai_level::{Import, TileMap};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    let (words, import) = (vocabulary(), Import::default());
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    measure("Tree, branches", 100, tree, |file| Ok(words.parse(&text(file))?))?;
    measure("Query, tests", 6, query, |file| Ok(Query::parse(&text(file))?))?;
    measure("Senses, zones and tags", 3, senses, |file| Ok(Senses::parse(&text(file))?))?;
    measure("CSV, rows", 1000, csv, |file| Ok(Table::read("a.csv", file)?))?;
    measure("JSON, rows", 1000, json, |file| Ok(Table::read("a.json", file)?))?;
    measure("RON table, rows", 1000, ron, |file| Ok(Table::read("a.ron", file)?))?;
    measure("OBJ, triangles", 100_000, obj, |file| Ok(import.read("a.obj", file)?))?;
    measure("GLB, triangles", 100_000, glb, |file| Ok(import.read("a.glb", file)?))?;
    measure("Tile grid, rows of 256", 256, grid, |file| Ok(import.read("a.map", file)?))?;
    let path = folder.path().join("a.map");
    let navmesh = |rows| -> Outcome<_> {
        std::fs::write(&path, grid(rows)?)?;
        let map = TileMap::open(&path)?;
        Ok(NavMesh::from_grid(map.size(), 1.0, Default::default(), |x, z| map.is_walkable(x, z))?
            .to_bytes())
    };
    measure("Navmesh, of those rows", 256, navmesh, |file| Ok(NavMesh::from_bytes(file)?))?;
    measure("Save, agents", 1000, save, |file| Ok(Save::from_bytes(file)?))?;
    let path = folder.path().join("a.lurk");
    let recording = |seconds| {
        let ((mut ai, mut world), mut recorder) = (cast(20)?, Recorder::create(&path)?);
        for _ in 0..seconds * 20 {
            ai.update(&mut world, 0.05);
            recorder.record(&ai, &mut world)?;
        }
        recorder.finish()?;
        Ok(std::fs::read(&path)?)
    };
    measure("Recording, seconds", 300, recording, |_| Ok(Recording::open(&path)?))
}

/// Prints a row of a Markdown table, with the best time of five and the peak memory.
fn measure<T>(
    name: &str,
    usual: usize,
    write: impl Fn(usize) -> Outcome<Vec<u8>>,
    read: impl Fn(&[u8]) -> Outcome<T>,
) -> Outcome {
    print!("| {name} | {usual} |");
    for size in [usual, 10 * usual] {
        let (file, mut seconds) = (write(size)?, f64::INFINITY);
        for _ in 0..5 {
            let started = Instant::now();
            let _kept = read(&file)?;
            seconds = seconds.min(started.elapsed().as_secs_f64());
        }
        let peak = allocation_counter::measure(|| _ = read(&file)).bytes_max;
        print!(" {:.2} ms, {:.2} MB |", seconds * 1e3, peak as f64 / 1e6);
    }
    println!();
    Ok(())
}

fn list(count: usize, between: &str, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(between)
}

fn tree(branches: usize) -> Outcome<Vec<u8>> {
    let keys = list(branches, ", ", |n| format!("key{n}: false"));
    let branches = list(branches, ",\n", |n| {
        format!("When(if: key{n}, abort: Both, then: Label(label{n}, [Wait(1), Wait(2)]))")
    });
    Ok(format!("Tree(keys: ({keys}), root: Selector([{branches}]))").into())
}

fn query(tests: usize) -> Outcome<Vec<u8>> {
    let tests = list(tests, ", ", |n| format!("(measure: Distance(querier), keep: AtLeast({n}))"));
    Ok(format!("Query(generator: Here, tests: [{tests}])").into())
}

fn senses(count: usize) -> Outcome<Vec<u8>> {
    let zones = list(count, ", ", |n| format!("(range: {}, horizontal: 60)", n + 1));
    let ages = list(count, ", ", |n| format!("(tag{n}, 10)"));
    Ok(format!("Senses(sight: (zones: [{zones}]), memory: (max_age_by_tag: [{ages}]))").into())
}

fn ron(rows: usize) -> Outcome<Vec<u8>> {
    let row = |n| format!(r#""Stat{n}": (Value: {n}, Min: 0, Max: 100000)"#);
    Ok(format!("{{{}}}", list(rows, ",\n", row)).into())
}

fn csv(rows: usize) -> Outcome<Vec<u8>> {
    let rows = list(rows, "\n", |n| format!("Stat{n},{n},0,100000"));
    Ok(format!("Name,Value,Min,Max\n{rows}").into())
}

fn json(rows: usize) -> Outcome<Vec<u8>> {
    let row = |n| format!(r#"{{"Name": "Stat{n}", "Value": {n}, "Min": 0, "Max": 100000}}"#);
    Ok(format!("[{}]", list(rows, ",\n", row)).into())
}

fn obj(triangles: usize) -> Outcome<Vec<u8>> {
    let triangle = |n| format!("v {n} 0 0\nv {n} 0 1\nv {n}.5 0 0\nf -3 -2 -1");
    Ok(list(triangles, "\n", triangle).into())
}

fn glb(triangles: usize) -> Outcome<Vec<u8>> {
    let corners = (0..triangles).map(|n| Vec3::X * n as f32);
    let corners = corners.flat_map(|at| [at, at + Vec3::Z, at + Vec3::X]);
    let buffer = Vec::from_iter(corners.flat_map(|at| at.to_array()).flat_map(f32::to_le_bytes));
    let (length, count) = (buffer.len(), 3 * triangles);
    let json = format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {count}, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {length}}}], "buffers": [{{"byteLength": {length}}}]}}"#
    );
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let word = |number: usize| (number as u32).to_le_bytes();
    let (total, json) = (word(28 + json.len() + length), json.as_bytes());
    let header = [*b"glTF", word(2), total, word(json.len()), *b"JSON"];
    Ok([header.as_flattened(), json, &word(length), b"BIN\0", &buffer].concat())
}

/// An open floor with a pillar every eight tiles.
fn grid(rows: usize) -> Outcome<Vec<u8>> {
    let row = |n| if n % 8 == 4 { "....@..." } else { "........" }.repeat(32);
    Ok(format!("type octile\nheight {rows}\nwidth 256\nmap\n{}", list(rows, "\n", row)).into())
}

fn cast(agents: usize) -> Outcome<(Ai<usize>, Roster)> {
    let tree = vocabulary().parse("Tree(root: [Label(a, Wait(1)), Label(b, Wait(2))])")?;
    let mut world = Roster::new();
    (0..agents).for_each(|n| _ = world.spawn(Agent::new(&tree), Pose::at(Vec3::X * n as f32)));
    Ok((Ai::new(1), world))
}

fn save(agents: usize) -> Outcome<Vec<u8>> {
    let (mut ai, mut world) = cast(agents)?;
    ai.update(&mut world, 0.05);
    Ok(ai.save(&mut world))
}
