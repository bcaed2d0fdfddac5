// Colours, type and words that the drawings share.

/** For the screen. `darken` is taken off the lightness of every `colour`. */
export const INK = {
  paper: "#0b0e14",
  grid: "#1b2130",
  faint: "#8591a8",
  accompaniment: "#333d52",
  voice: "#66779b",
  melody: "#eef2fa",
  phrase: "#ffd98a",
  curve: "#6fb7e8",
  marker: "#ff8fa3",
  darken: 0,
};

export const PRINT_INK = {
  paper: "#ffffff",
  grid: "#dfe2e8",
  faint: "#4a5262",
  accompaniment: "#98a0b0",
  voice: "#5d6a86",
  melody: "#000000",
  phrase: "#a86a00",
  curve: "#1c6aa3",
  marker: "#b3123a",
  darken: 0.27,
};

const GOLDEN_ANGLE = 137.508;
const LIGHTNESSES = [0.72, 0.8, 0.87];
const KINDS = {
  motive: { noun: "Motive", hue: 50, chroma: 0.16 },
  section: { noun: "Section", hue: 110, chroma: 0.07 },
  instrument: { hue: 200, chroma: 0.13 },
};
const MAX_NAME_LETTERS = 200;
const ranks = new Map();

/** Neighbouring ids are far apart in hue. Those 5, 8 or 13 apart differ in lightness instead. */
export function colour(kind, id, { darken } = INK) {
  const { hue, chroma } = KINDS[kind];
  const step = ranks.get(`${kind} ${id}`) ?? id;
  const lightness = (LIGHTNESSES[step % LIGHTNESSES.length] - darken).toFixed(2);
  return `oklch(${lightness} ${chroma} ${Math.round((step * GOLDEN_ANGLE + hue) % 360)})`;
}

/** For a page that knows all its ids beforehand: colours them as if they were neighbours. */
export function spreadColours(kind, ids) {
  ids.forEach((id, rank) => ranks.set(`${kind} ${id}`, rank + 1));
}

/** Lets a node's style use `var(--colour)`, and `var(--print-colour)` on paper. */
export function tint(node, kind, id) {
  node.style.setProperty("--colour", colour(kind, id));
  node.style.setProperty("--print-colour", colour(kind, id, PRINT_INK));
  return node;
}

/** What a motive or a section is called, wherever it is shown. */
export function title(kind, { id, name }) {
  return name?.slice(0, MAX_NAME_LETTERS) || `${KINDS[kind].noun} ${id}`;
}

export function font(size, weight = 500) {
  return `${weight} ${size}px system-ui, sans-serif`;
}

/** Such as 3:07, or 1:03:07. */
export function clockTime(seconds) {
  const whole = Math.round(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export function signed(number) {
  return number > 0 ? `+${number}` : `−${-number}`;
}
