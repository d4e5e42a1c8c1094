// Geohashes, and great circles on a spherical Earth. Angles are in degrees.
const { abs, atan2, cos, hypot, sin } = Math;
const ALPHABET = "0123456789bcdefghjkmnpqrstuvwxyz";
const RADIUS_M = 6371000;
const DEGREE = Math.PI / 180;

/** The cell that holds a point. A point on an edge belongs to the north or the east. */
export function encode(lat, lng, length) {
  if (!(abs(lat) <= 90 && abs(lng) <= 180 && length >= 1 && length <= 12)) {
    throw new RangeError("out of range");
  }
  const point = [lng, lat], low = [-180, -90], high = [180, 90];
  let code = "", digit = 0;
  for (let step = 0; step < 5 * length; step++) {
    const axis = step % 2;
    const middle = (low[axis] + high[axis]) / 2;
    digit *= 2;
    if (point[axis] >= middle) {
      digit += 1;
      low[axis] = middle;
    } else {
      high[axis] = middle;
    }
    if (step % 5 === 4) {
      code += ALPHABET[digit];
      digit = 0;
    }
  }
  return code;
}

const bearing = (east, north) => (atan2(east, north) / DEGREE + 360) % 360;

/** The bearings on leaving and on arriving, from 0 to 360, and the distance in metres. */
export function route(lat1, lng1, lat2, lng2) {
  if (!(abs(lat1) <= 90 && abs(lat2) <= 90)) throw new RangeError("out of range");
  const angles = [lat1, lat2, lng2 - lng1].map((angle) => angle * DEGREE);
  const [sin1, sin2, sinGap] = angles.map(sin);
  const [cos1, cos2, cosGap] = angles.map(cos);
  const east = cos2 * sinGap, north = cos1 * sin2 - sin1 * cos2 * cosGap;
  const arrive = bearing(cos1 * sinGap, cos1 * sin2 * cosGap - sin1 * cos2);
  const arc = atan2(hypot(east, north), sin1 * sin2 + cos1 * cos2 * cosGap);
  return [bearing(east, north), arrive, RADIUS_M * arc];
}
