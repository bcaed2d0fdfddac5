// General MIDI's drum pads by kind, from the top row of the roll to the bottom.

const PITCHES = {
  other: [],
  cymbal: [49, 51, 52, 53, 55, 57, 59],
  "hi-hat": [22, 26, 42, 44, 46],
  tom: [41, 43, 45, 47, 48, 50, 58],
  snare: [37, 38, 39, 40],
  kick: [35, 36],
};

export const PADS = Object.keys(PITCHES);

export function padOf(pitch) {
  return PADS.find((pad) => PITCHES[pad].includes(pitch)) ?? "other";
}
