//! Zones of sight, and why a target is seen as well as it is.

use serde::{Deserialize, Serialize};

use crate::profile::Faults;

/// The settings of sight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sight {
    /// Where it can see. The zone that sees a target best counts. By default: a direct zone, a
    /// wider one that favours movement, and a close one all round.
    pub zones: Vec<SightZone>,
    /// A view with less [strength](View::strength) than this is no view at all.
    pub faintest: f32,
    /// A target that is in sight stays so, whatever the angle and the light, while it is within this
    /// many metres of where it last showed plainly. Walls still hide it. 0, the default, is off.
    pub lock_on: f32,
    /// Whether it notices beams and the spots that they light.
    pub beams: bool,
}

/// A region in front of an observer, or around it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SightZone {
    /// How far it finds a target, in metres from the eye.
    pub range: f32,
    /// How far it keeps one that is in sight already. `None` is the same as `range`.
    pub lose_range: Option<f32>,
    /// Degrees to each side, up to 180.
    pub horizontal: f32,
    /// Degrees up and down, up to 90.
    pub vertical: f32,
    /// How well it sees at best, up to 1.
    pub strength: f32,
    /// How much darkness matters: at 0 not at all, and at 1 the dark hides everything.
    pub light: f32,
    /// How much stillness matters: at 0 not at all, and at 1 only what moves is seen.
    pub movement: f32,
}

impl Default for SightZone {
    fn default() -> Self {
        Self {
            range: 15.0,
            lose_range: None,
            horizontal: 60.0,
            vertical: 60.0,
            strength: 1.0,
            light: 1.0,
            movement: 0.0,
        }
    }
}

impl Default for Sight {
    fn default() -> Self {
        let direct = SightZone { lose_range: Some(20.0), ..SightZone::default() };
        let peripheral = SightZone {
            range: 8.0,
            horizontal: 95.0,
            strength: 0.5,
            movement: 0.8,
            ..SightZone::default()
        };
        let close = SightZone {
            range: 1.6,
            horizontal: 180.0,
            vertical: 90.0,
            light: 0.0,
            ..SightZone::default()
        };
        Self { zones: vec![direct, peripheral, close], faintest: 0.01, lock_on: 0.0, beams: true }
    }
}

impl Sight {
    pub(crate) fn check(&self, faults: &mut Faults) {
        faults.within("sight.faintest", self.faintest, 0.0..=1.0);
        faults.at_least("sight.lock_on", self.lock_on, 0.0);
        faults.positive("the number of sight.zones", self.zones.len() as f32);
        for (index, zone) in self.zones.iter().enumerate() {
            let name = |field: &str| format!("sight.zones[{index}].{field}");
            faults.positive(&name("range"), zone.range);
            faults.at_least(&name("lose_range"), zone.lose_range.unwrap_or(zone.range), zone.range);
            faults.within(&name("horizontal"), zone.horizontal, 0.1..=180.0);
            faults.within(&name("vertical"), zone.vertical, 0.1..=90.0);
            for (field, value) in
                [("strength", zone.strength), ("light", zone.light), ("movement", zone.movement)]
            {
                faults.within(&name(field), value, 0.0..=1.0);
            }
        }
    }
}

/// Why a target is seen as well as it is. Each factor runs from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct View {
    /// The index of the zone that sees it best.
    pub zone: usize,
    /// How far the best-placed point of it is from the eye.
    pub metres: f32,
    /// That zone's own strength.
    pub acuity: f32,
    /// 1 at the eye, and a quarter at the end of the zone's range.
    pub distance: f32,
    /// 1 straight ahead, and a half at the zone's side.
    pub angle: f32,
    /// What the dark leaves.
    pub light: f32,
    /// What keeping still leaves.
    pub movement: f32,
    /// The share of it that nothing hides.
    pub visible: f32,
}

impl View {
    /// The product of the factors.
    #[inline]
    pub fn strength(&self) -> f32 {
        self.acuity * self.distance * self.angle * self.light * self.movement * self.visible
    }
}
