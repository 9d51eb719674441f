/** How far the client has read each stream, and how much of that fits in a `hello`. */

/**
 * Identifies a commit. A restored store can reuse a version, so the time is kept too.
 * @typedef {{ version: number, at?: string }} Place
 */
/** @typedef {Record<string, Place>} Places By stream. */

/** A frame holds 64 KiB, and the token needs some. */
const MAX_RESUME_BYTES = 60 * 1024;

/**
 * If they do not all fit, the streams that changed longest ago are left out, and the server sends
 * their whole state instead.
 * @param {Places} places
 * @param {(stream: string) => boolean} goesFirst
 */
export function resumeFrom(places, goesFirst) {
  /** @param {string} stream */
  const urgency = (stream) =>
    goesFirst(stream) ? 2 ** 53 : Date.parse(places[stream].at ?? "") || 0;
  /** @type {Record<string, number>} */
  const resume = {};
  /** @type {Record<string, string>} */
  const resumeAt = {};
  const encoder = new TextEncoder();
  let size = 0;
  for (const stream of Object.keys(places).sort((a, b) => urgency(b) - urgency(a))) {
    const { version, at } = places[stream];
    const text = JSON.stringify({ [stream]: version }) + JSON.stringify({ [stream]: at });
    size += encoder.encode(text).length;
    if (size > MAX_RESUME_BYTES) break;
    resume[stream] = version;
    if (at) resumeAt[stream] = at;
  }
  return { resume, resumeAt };
}

/**
 * An older server gives no times, so a cursor that has not moved keeps its own.
 * @param {{ versions: Record<string, number>, versionsAt?: Record<string, string> }} message
 * @param {Places} before
 * @returns {Places}
 */
export function placesIn({ versions, versionsAt = {} }, before) {
  const places = Object.entries(versions).map(([stream, version]) => {
    const kept = before[stream]?.version === version ? before[stream].at : undefined;
    return [stream, { version, at: versionsAt[stream] ?? kept }];
  });
  return Object.fromEntries(places);
}
