/** Statuses and casts in progress. They last, so they are drawn from the state, not from events. */

import {
  between,
  brushArc,
  circle,
  clamp,
  easeOut,
  GOLD,
  inked,
  mix,
  TURN,
  WHITE,
} from "./art/ink.js";

/** @import { Body, SkillUsed, StatusApplied } from "/sdk/protocol.js" */
/** @import { Point } from "./art/ink.js" */
/** @import { Frame } from "./frame.js" */

const STAR = "M0-7L2-2L7-2L3 1.5L4.5 7L0 3.5L-4.5 7L-3 1.5L-7-2L-2-2Z";

/** @type {(frame: Frame, at: Point, radius: number) => void} */
export function drawStars({ pen, t }, at, radius) {
  for (let n = 0; n < 3; n++) {
    const angle = t / 180 + (n * TURN) / 3;
    pen.save();
    pen.translate(at.x + radius * Math.cos(angle), at.y + radius * 0.3 * Math.sin(angle));
    pen.fillStyle = GOLD;
    pen.fill(new Path2D(STAR));
    pen.restore();
  }
}

/** @type {(frame: Frame, body: Body) => void} */
export function queueStatuses(frame, body) {
  for (const status of body.statuses) {
    if (frame.t >= status.until || (status.kind === "shield" && !status.amount)) continue;
    const cue = frame.looks.cue(status.cause, "shield") ?? frame.looks.cue(status.cause, "aura");
    frame.on(cue?.layer ?? "attached", () => drawStatus(frame, body, status));
  }
}

/** @type {(frame: Frame, body: Body, status: StatusApplied) => void} */
function drawStatus(frame, body, status) {
  const { pen, t, looks, particles } = frame;
  const [place, radius] = [frame.place(body), body.build.radius ?? 16];
  const at = { x: place.x, y: place.y - 10 };
  const colors = looks.colors(status.cause, frame.match.bodies[status.source]?.build);
  const rising = { count: 1, colors, reach: radius + 8, drift: { x: 0, y: -45 }, lifeMs: 700 };
  const shield = looks.cue(status.cause, "shield");
  if (status.kind === "stun") {
    drawStars(frame, { x: at.x, y: at.y - radius * 1.7 }, radius);
  } else if (status.kind === "parry") {
    circle(pen, at, 36);
    inked(pen, WHITE, 5);
  } else if (status.kind === "burn") {
    frame.glow(at, radius * 1.6, colors[0]);
    if (frame.every(130)) particles.burst(t, at, rising);
  } else if (shield || status.kind === "shield" || status.kind === "invulnerable") {
    if (status.cause === "dodge") return;
    const color = shield?.colors?.[0] ?? colors[0];
    pen.globalAlpha = looks.fade(shield?.fade ?? "shield", t, status);
    pen.fillStyle = `${color}30`;
    circle(pen, at, 40);
    pen.fill();
    pen.globalAlpha *= (shield?.opacityPct ?? 100) / 100;
    pen.setLineDash([(40 * TURN) / 8 - 8, 8]);
    pen.lineDashOffset = (-t / (shield?.periodMs ?? 3000)) * 40 * TURN;
    inked(pen, color, 3);
  } else {
    const aura = looks.cue(status.cause, "aura");
    const spread = easeOut((t - status.since) / (looks.moment(status.cause, "peak")?.atMs ?? 400));
    const reach = (radius + 22) * spread;
    pen.globalAlpha = looks.fade(aura?.fade ?? "buff_aura", t, status) * 0.85;
    if (frame.every(160) && body.team === "heroes") particles.burst(t, at, rising);
    pen.translate(place.x, place.y + radius - 4);
    pen.scale(1, 0.5);
    for (let n = 0; n < 3; n++) {
      pen.fillStyle = colors[n % 2];
      const from = t / 220 + (n * TURN) / 3;
      brushArc(pen, { x: 0, y: 0 }, reach, from, from + 1.8, 11);
    }
  }
}

/** @type {(frame: Frame, cast: SkillUsed) => void} */
export function queueCast(frame, cast) {
  const { pen, t, looks } = frame;
  const caster = frame.match.bodies[cast.source];
  if (!caster || caster.hp <= 0) return;
  const age = t - cast.since;
  const during = (/** @type {string} */ name) => {
    const [cue, moment] = [looks.cue(cast.skill, name), looks.moment(cast.skill, name)];
    const way = moment && (age - moment.atMs) / (moment.durationMs || 1);
    return cue && way !== undefined && way >= 0 && way < 1 ? { ...cue, way } : null;
  };
  const from = frame.place(caster);
  const [aim, flash, blades] = [during("aim"), during("flash"), during("blades")];

  if (aim) {
    const prey = frame.match.bodies[cast.target ?? ""];
    const to = prey ? frame.place(prey) : { x: cast.aimX, y: cast.aimY };
    const [first = WHITE, last = first] = aim.colors ?? [];
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const pulseMs = looks.cue(cast.skill, "target")?.durationMs ?? 500;
    frame.on(aim.layer, () => {
      const color = mix(first, last, aim.way);
      const size = between(12, 24, Math.abs(Math.cos((Math.PI * age) / pulseMs)));
      circle(pen, to, size);
      pen.moveTo(to.x, to.y - size - 8);
      pen.lineTo(to.x, to.y + size + 8);
      inked(pen, color, 2);
      pen.globalAlpha = Math.floor(age / (aim.periodMs ?? 200)) % 2 && !frame.calm ? 0.45 : 1;
      pen.beginPath();
      pen.moveTo(from.x, from.y);
      pen.lineTo(from.x + 2000 * Math.cos(angle), from.y + 2000 * Math.sin(angle));
      inked(pen, color, aim.sizePx ?? 2);
    });
  }
  if (flash && !frame.calm && frame.sees(from, 0)) {
    const opacity = (Math.sin(Math.PI * flash.way) * (flash.opacityPct ?? 100)) / 100;
    frame.on(flash.layer, () => frame.veil(flash.colors?.[0] ?? WHITE, opacity));
  }
  if (blades) {
    const zone = looks.catalog.skills[cast.skill].steps.find((step) => step.type === "area");
    const radius = zone?.shape && "radius" in zone.shape ? zone.shape.radius : 100;
    const [color, accent] = looks.colors(cast.skill);
    frame.on(blades.layer, () => {
      pen.globalAlpha = clamp(Math.min(blades.way, 1 - blades.way) * 16) * 0.8;
      pen.fillStyle = `${accent}22`;
      circle(pen, from, radius);
      pen.fill();
      for (let n = 0; n < 6; n++) {
        const angle = age / 150 + (n * TURN) / 6;
        pen.fillStyle = n % 2 ? accent : color;
        brushArc(pen, from, n % 2 ? radius * 0.65 : radius, angle, angle + 1.2, 20);
      }
    });
  }
}
