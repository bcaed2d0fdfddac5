// Strokes that the parts of the roll share.

/** Begins a rounded box, for the caller to fill or stroke. */
export function pill(pen, left, top, length, size, radius) {
  pen.beginPath();
  pen.roundRect(left, top, length, size, radius);
  return pen;
}

/** Writes the first of the texts that has room, if any has. */
export function writeFitting(pen, texts, left, middle, room) {
  const text = texts.find((each) => pen.measureText(each).width <= room);
  if (text) pen.fillText(text, left, middle);
}
