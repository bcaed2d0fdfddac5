// Colours, type and words that the drawings share.

export const INK = {
  paper: "#0b0e14",
  grid: "#1b2130",
  faint: "#8591a8",
  accompaniment: "#333d52",
  voice: "#66779b",
  melody: "#eef2fa",
  phrase: "#ffd98a",
  curve: "#6fb7e8",
};

const GOLDEN_ANGLE = 137.508;
/** For each kind of thing, its noun, first hue, and shades: sections are paler than motives. */
const KINDS = {
  motive: { noun: "Motive", hue: 50, shades: ["0.72 0.17", "0.8 0.15", "0.88 0.11"] },
  section: { noun: "Section", hue: 110, shades: ["0.7 0.07", "0.78 0.07", "0.86 0.06"] },
};
const MAX_NAME_LETTERS = 200;

/** Depends on the id alone. Ids that come close in hue (5, 8 or 13 apart) differ in lightness. */
export function colour(kind, id) {
  const { hue, shades } = KINDS[kind];
  return `oklch(${shades[id % shades.length]} ${Math.round((id * GOLDEN_ANGLE + hue) % 360)})`;
}

/** What a motive or a section is called, wherever it is shown. */
export function title(kind, { id, name }) {
  return name?.slice(0, MAX_NAME_LETTERS) || `${KINDS[kind].noun} ${id}`;
}

export const motiveColour = (id) => colour("motive", id);
export const motiveTitle = (motive) => title("motive", motive);

export function font(size, weight = 500) {
  return `${weight} ${size}px system-ui, sans-serif`;
}

export function clockTime(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function signed(number) {
  return number > 0 ? `+${number}` : `−${-number}`;
}
