// Each note is a small ring that drifts left, and each motive a large one in its own colour.

const BROKER = new URLSearchParams(location.search).get("broker") ?? "ws://127.0.0.1:9001";
const LIFE = 6000; // milliseconds

let client;
let marks = [];
let caption = "";

function setup() {
  createCanvas(windowWidth, windowHeight);
  colorMode(HSB);
  strokeWeight(6);
  textSize(24);

  client = mqtt.connect(BROKER); // it reconnects by itself
  client.subscribe(["motivic/+/note", "motivic/+/motive", "motivic/+/now"]);
  client.on("message", (topic, payload) => hear(topic.split("/")[2], JSON.parse(payload)));
}

function hear(kind, event) {
  if (kind === "now") caption = event.key?.name ?? "";
  if (kind === "note") addMark({ pitch: event.pitch, size: event.velocity / 5 });
  if (kind === "motive" && ["discovered", "completed"].includes(event.phase)) {
    const [, pitch] = event.notes.at(-1);
    addMark({ pitch, size: 120, hue: (event.id * 137) % 360 });
  }
}

function addMark(mark) {
  // Old marks go here, since a hidden tab is not drawn.
  marks = marks.filter(({ born }) => millis() - born < LIFE);
  marks.push({ ...mark, born: millis() });
}

function draw() {
  background(0);
  noFill();
  for (const { pitch, size, hue, born } of marks) {
    const x = map(millis() - born, 0, LIFE, width * 0.8, -size);
    stroke(hue === undefined ? "white" : color(hue, 100, 100));
    circle(x, map(pitch, 21, 108, height, 0), size);
  }
  noStroke();
  fill("gray");
  text(client.connected ? caption : `Waiting for ${BROKER}`, 20, 40);
}

function windowResized() {
  resizeCanvas(windowWidth, windowHeight);
}
