//! The level of rooms, in shapes that do not suit a grid.

use ai_core::Vec3;
use ai_core::glam::Affine3A;
use ai_level::Level;

use crate::levels::rooms;

/// Makes a level with about as many rooms as [`rooms`] does.
pub type Shape = fn(across: u32) -> Level;

/// Each by its name.
pub const SHAPES: [(&str, Shape); 5] = [
    ("flat", rooms),
    ("turned", |across| turn(&rooms(across))),
    ("sloping", |across| turn(&raise(&rooms(across), |at| at.x / 20.0))),
    ("hilly", hilly),
    ("storeys", storeys),
];

fn turn(level: &Level) -> Level {
    let mut turned = Level::new();
    turned.add_triangles(level.triangles().iter().copied(), Affine3A::from_rotation_y(0.5));
    turned
}

fn raise(level: &Level, rise: impl Fn(Vec3) -> f32) -> Level {
    let raise = |triangle: &[Vec3; 3]| triangle.map(|at| at + Vec3::Y * rise(at));
    let mut raised = Level::new();
    raised.add_triangles(level.triangles().iter().map(raise), Affine3A::IDENTITY);
    raised
}

/// Turned, on hills that are 3 m from foot to top and about 100 m apart.
fn hilly(across: u32) -> Level {
    const LONGEST_SIDE: f32 = 5.0;
    let (mut pending, mut level) = (rooms(across).triangles().to_vec(), Level::new());
    while let Some(triangle @ [a, b, c]) = pending.pop() {
        let length = |[from, to, _]: &[Vec3; 3]| (to - from).with_y(0.0).length();
        let turns = [triangle, [b, c, a], [c, a, b]].into_iter();
        match turns.max_by_key(|turn| length(turn).to_bits()) {
            Some(turn @ [a, b, c]) if length(&turn) > LONGEST_SIDE => {
                pending.extend([[a, a.midpoint(b), c], [a.midpoint(b), b, c]]);
            }
            _ => level.add_triangles([triangle], Affine3A::IDENTITY),
        }
    }
    turn(&raise(&level, |at| 1.5 * (at.x / 15.0).sin() * (at.z / 20.0).cos()))
}

/// Three storeys, with a ramp for every five rooms along their open side.
fn storeys(across: u32) -> Level {
    const RISE: f32 = 4.0;
    let across = (across * 4 / 7).max(2);
    let (mut storey, mut ramps) = (rooms(across), Level::new());
    for z in (0..across - 1).step_by(5).map(|room| room as f32 * 10.0) {
        let at = |x: f32, y, ahead: f32| Vec3::new(across as f32 * 10.0 + x, y, z + ahead);
        for landing in [1.0, 16.0] {
            storey.add_box(at(0.0, -0.2, landing), at(4.0, 0.0, landing + 4.0));
        }
        let [a, b, c, d] =
            [at(0.0, 0.0, 5.0), at(0.0, RISE, 16.0), at(4.0, RISE, 16.0), at(4.0, 0.0, 5.0)];
        ramps.add_triangles([[a, b, c], [a, c, d]], Affine3A::IDENTITY);
    }
    let mut level = Level::new();
    for (part, number) in [(&storey, 0), (&ramps, 0), (&storey, 1), (&ramps, 1), (&storey, 2)] {
        let lift = Affine3A::from_translation(Vec3::Y * RISE * number as f32);
        level.add_triangles(part.triangles().iter().copied(), lift);
    }
    level
}
