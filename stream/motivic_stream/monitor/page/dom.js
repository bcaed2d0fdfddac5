// Small helpers for the document. Text only ever enters it as text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * A cleared canvas, measured in CSS pixels; `em` is the type size, and `scale` the pixels to each.
 * Unless a `size` gives them, they are those of the canvas on this screen.
 */
export function surface(canvas, size = sizeOf(canvas)) {
  const { width, height, em, scale } = size;
  const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
  if (canvas.width !== across || canvas.height !== down) {
    [canvas.width, canvas.height] = [across, down];
  }
  const pen = canvas.getContext("2d");
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height, em };
}

export function sizeOf(node) {
  const em = parseFloat(getComputedStyle(node).fontSize);
  return { width: node.clientWidth, height: node.clientHeight, em, scale: devicePixelRatio };
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
