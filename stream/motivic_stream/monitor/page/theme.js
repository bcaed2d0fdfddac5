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
const SHADES = ["0.72 0.17", "0.8 0.15", "0.88 0.11"];
const MAX_NAME_LETTERS = 80;

/** Depends on the id alone. Ids that come close in hue (5, 8 or 13 apart) differ in lightness. */
export function motiveColour(id) {
  return `oklch(${SHADES[id % SHADES.length]} ${Math.round((id * GOLDEN_ANGLE + 50) % 360)})`;
}

export function motiveTitle({ id, name }) {
  return name?.slice(0, MAX_NAME_LETTERS) || `Motive ${id}`;
}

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
