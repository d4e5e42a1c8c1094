//! Geohashes, and great circles on a spherical Earth. Angles are in degrees.
#![no_std]
extern crate alloc;

use alloc::string::String;
use libm::{atan2, fabs, hypot, sincos};

const ALPHABET: &[u8] = b"0123456789bcdefghjkmnpqrstuvwxyz";
const RADIUS_M: f64 = 6_371_000.0;

/// The cell that holds a point. A point on an edge belongs to the north or the east.
pub fn encode(lat: f64, lng: f64, length: usize) -> Option<String> {
    if !(fabs(lat) <= 90.0 && fabs(lng) <= 180.0 && (1..=12).contains(&length)) {
        return None;
    }
    let (point, mut low, mut high) = ([lng, lat], [-180.0, -90.0], [180.0, 90.0]);
    let (mut code, mut digit) = (String::new(), 0);
    for step in 0..5 * length {
        let axis = step % 2;
        let middle = (low[axis] + high[axis]) / 2.0;
        digit *= 2;
        if point[axis] >= middle {
            digit += 1;
            low[axis] = middle;
        } else {
            high[axis] = middle;
        }
        if step % 5 == 4 {
            code.push(ALPHABET[digit] as char);
            digit = 0;
        }
    }
    Some(code)
}

fn bearing(east: f64, north: f64) -> f64 {
    (atan2(east, north).to_degrees() + 360.0) % 360.0
}

/// The bearings on leaving and on arriving, from 0 to 360, and the distance in metres.
pub fn route(lat1: f64, lng1: f64, lat2: f64, lng2: f64) -> Option<[f64; 3]> {
    if !(fabs(lat1) <= 90.0 && fabs(lat2) <= 90.0) {
        return None;
    }
    let (sin1, cos1) = sincos(lat1.to_radians());
    let (sin2, cos2) = sincos(lat2.to_radians());
    let (sin_gap, cos_gap) = sincos((lng2 - lng1).to_radians());
    let (east, north) = (cos2 * sin_gap, cos1 * sin2 - sin1 * cos2 * cos_gap);
    let arrive = bearing(cos1 * sin_gap, cos1 * sin2 * cos_gap - sin1 * cos2);
    let arc = atan2(hypot(east, north), sin1 * sin2 + cos1 * cos2 * cos_gap);
    Some([bearing(east, north), arrive, RADIUS_M * arc])
}
