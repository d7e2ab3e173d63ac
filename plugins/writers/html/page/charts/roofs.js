// Where a scatter's level lines and slopes meet, they keep meeting when some are switched off.

/** Positions are stored with seven digits. */
const MEETING_TOLERANCE = 1e-5;

/** @param {Line} line */
export function isLevel({ through }) {
  return through.every(([, y]) => y === through[0][1]);
}

/** @param {number} a @param {number} b */
function isSameCoordinate(a, b) {
  return Math.abs(a - b) <= MEETING_TOLERANCE * Math.abs(b);
}

/** Of a straight line through the origin. It is NaN for any other. @param {Line} line */
function slopeOf({ through }) {
  const slopes = through.map(([x, y]) => y / x);
  return slopes.length === 2 && isSameCoordinate(slopes[0], slopes[1]) ? slopes[0] : NaN;
}

/**
 * A slope that ends on a level line ends on the highest one on show. A level line that starts on a slope starts on the
 * steepest one on show.
 * @param {Line[]} shown @param {Line[]} all @returns {Line[]}
 */
export function trimmedToEachOther(shown, all) {
  const heights = (/** @type {Line[]} */ lines) => lines.filter(isLevel).map(({ through }) => through[0][1]);
  const slopes = (/** @type {Line[]} */ lines) => lines.map(slopeOf).filter((slope) => slope > 0);
  const [top, steepest] = [Math.max(...heights(shown)), Math.max(...slopes(shown))];
  return shown.map((line) => {
    if (line.through.length !== 2) return line;
    const [[start, end], slope] = [line.through, slopeOf(line)];
    if (slope > 0 && top > start[1] && heights(all).some((height) => isSameCoordinate(end[1], height))) {
      return { ...line, through: [start, [top / slope, top]] };
    }
    if (isLevel(line) && steepest > 0 && slopes(all).some((other) => isSameCoordinate(start[1] / start[0], other))) {
      return { ...line, through: [[Math.min(start[1] / steepest, end[0]), start[1]], end] };
    }
    return line;
  });
}
