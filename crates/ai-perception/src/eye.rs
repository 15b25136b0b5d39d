//! Which points are in the zones of sight, and how well they are seen, four at a time.

use ai_core::Pose;
use ai_core::internal::Upright;
use glam::{BVec4A, Mat3A, Vec3, Vec3A, Vec3Swizzles, Vec4};

use crate::{SightZone, View};

/// What is left of a view's strength at the end of a zone's range, and at its side.
const AT_RANGE: f32 = 0.25;
const AT_SIDE: f32 = 0.5;
/// The speed at which a body counts as fully moving, in metres a second.
const BRISK: f32 = 3.0;

/// A zone, with its angles worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Optics {
    zone: SightZone,
    /// The range for finding, and for keeping.
    ranges: [f32; 2],
    least_cosine: f32,
    most_sine: f32,
}

impl Optics {
    pub fn of(zone: &SightZone) -> Self {
        /// Lets 180 and 90 degrees take in everything, despite rounding.
        const SLACK: f32 = 1e-6;
        Self {
            zone: *zone,
            ranges: [zone.range, zone.lose_range.unwrap_or(zone.range)],
            least_cosine: zone.horizontal.to_radians().cos() - SLACK,
            most_sine: zone.vertical.to_radians().sin() + SLACK,
        }
    }
}

/// How an observer stands to one target.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grip {
    /// It has yet to find it.
    Loose,
    /// It has it in sight already, and keeps it from farther off.
    Held,
    /// It keeps it whatever the angle.
    Locked,
}

/// An observer's eye in one frame.
pub(crate) struct Eye<'a> {
    pub position: Vec3,
    axes: Mat3A,
    optics: &'a [Optics],
}

/// Up to four points, axis by axis. Those that are missing are NaN, and so in no zone.
#[derive(Clone, Copy)]
pub(crate) struct Four([Vec4; 3]);

impl Four {
    #[inline(always)]
    pub fn new(points: &[Vec3]) -> Self {
        let [a, b, c, d] =
            std::array::from_fn(|lane| points.get(lane).copied().unwrap_or(Vec3::NAN));
        Self(std::array::from_fn(|axis| Vec4::new(a[axis], b[axis], c[axis], d[axis])))
    }

    /// The usual sight points of a body.
    #[inline(always)]
    pub fn up_from(feet: Vec3, up: Vec3) -> Self {
        let shares = Vec3::from(Upright::SHARES).extend(f32::NAN);
        Self([feet.x + up.x * shares, feet.y + up.y * shares, feet.z + up.z * shares])
    }
}

/// Where four points lie for an eye. Each is a square of metres, which spares taking roots.
#[derive(Clone, Copy)]
struct Bearings {
    /// Seen from above.
    flat: Vec4,
    /// Negative behind it.
    ahead: Vec4,
    rise: Vec4,
}

impl Optics {
    #[inline(always)]
    fn takes_in(&self, bearings: Bearings, grip: Grip) -> BVec4A {
        let (Bearings { flat, ahead, rise }, range) =
            (bearings, self.ranges[usize::from(grip != Grip::Loose)]);
        (flat + rise).cmple(Vec4::splat(range * range))
            & ahead.cmpge(self.least_cosine * self.least_cosine.abs() * flat)
            & rise.cmple(self.most_sine * self.most_sine * (flat + rise))
    }
}

impl<'a> Eye<'a> {
    #[inline]
    pub fn new(pose: Pose, offset: Vec3, optics: &'a [Optics]) -> Self {
        let axes = Mat3A::from_quat(pose.rotation);
        Self { position: pose.position + axes * offset, axes, optics }
    }

    /// How far it finds things.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.optics.iter().fold(0.0, |reach, optics| {
            if optics.ranges[0] > reach { optics.ranges[0] } else { reach }
        })
    }

    /// A bit for each of up to eight points that is in some zone.
    pub fn covers(&self, points: &[Vec3], grip: Grip) -> u8 {
        points
            .chunks(4)
            .zip([0, 4])
            .map(|(four, shift)| self.covers_four(Four::new(four), grip) << shift)
            .sum()
    }

    #[inline(always)]
    pub fn covers_four(&self, points: Four, grip: Grip) -> u8 {
        let bearings = self.bearings(points, grip);
        self.optics
            .iter()
            .fold(BVec4A::FALSE, |is_in, optics| is_in | optics.takes_in(bearings, grip))
            .bitmask() as u8
    }

    /// The best view that any zone has of any of these points, with nothing in the way.
    #[inline]
    pub fn best_view(
        &self,
        points: &[Vec3],
        grip: Grip,
        brightness: f32,
        speed: f32,
    ) -> Option<View> {
        let (mut best, mut most) = (None, -1.0);
        for bearings in points.chunks(4).map(|four| self.bearings(Four::new(four), grip)) {
            let metres = (bearings.flat + bearings.rise).sqrt();
            let cosine = (bearings.ahead.abs() / bearings.flat).sqrt().copysign(bearings.ahead);
            let cosine = Vec4::select(bearings.flat.cmpgt(Vec4::splat(1e-8)), cosine, Vec4::ONE);
            for (index, optics @ Optics { zone, .. }) in self.optics.iter().enumerate() {
                let is_in = optics.takes_in(bearings, grip);
                if !is_in.any() {
                    continue;
                }
                let distance = 1.0 - (1.0 - AT_RANGE) * (metres / zone.range).min(Vec4::ONE);
                let angle = 1.0 - (1.0 - AT_SIDE) * (1.0 - cosine) / (1.0 - optics.least_cosine);
                let placing = Vec4::select(is_in, distance * angle, Vec4::NEG_ONE);
                let lane = (placing.cmpeq(Vec4::splat(placing.max_element())).bitmask() | 8)
                    .trailing_zeros() as usize;
                let view = View {
                    zone: index,
                    metres: metres.to_array()[lane],
                    acuity: zone.strength,
                    distance: distance.to_array()[lane],
                    angle: angle.to_array()[lane],
                    light: 1.0 - zone.light * (1.0 - brightness),
                    movement: 1.0 - zone.movement * (1.0 - (speed / BRISK).min(1.0)),
                    visible: 1.0,
                };
                if view.strength() > most {
                    (best, most) = (Some(view), view.strength());
                }
            }
        }
        best
    }

    #[inline(always)]
    fn bearings(&self, Four([x, y, z]): Four, grip: Grip) -> Bearings {
        let (x, y, z) = (x - self.position.x, y - self.position.y, z - self.position.z);
        let along = |axis: Vec3A| x * axis.xxxx() + y * axis.yyyy() + z * axis.zzzz();
        let (right, up, back) =
            (along(self.axes.x_axis), along(self.axes.y_axis), along(self.axes.z_axis));
        let (flat, rise) = (right * right + back * back, up * up);
        if grip == Grip::Locked {
            return Bearings { flat: flat + rise, ahead: flat + rise, rise: Vec4::ZERO };
        }
        Bearings { flat, ahead: -back * back.abs(), rise }
    }
}
