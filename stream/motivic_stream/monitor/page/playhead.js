// Where the playhead is: the stream's clock, estimated from events, at whatever speed it runs.

const SAMPLE_SECONDS = 4;
/** After the last note the roll scrolls on for this long, then rests and draws nothing. */
const COAST_SECONDS = 3;
const EASE_SECONDS = 0.25;
const JUMP_SECONDS = 2;

export class Playhead {
  now = 0;
  latest = 0;
  #samples = [];
  #speed = 1;
  #moved = 0;

  /** The stream's time was `t` at the page's time `wall`. */
  observe(t, wall) {
    this.latest = t;
    this.#samples = this.#samples.filter((sample) => wall - sample.wall < SAMPLE_SECONDS);
    this.#samples.push({ t, wall });
    const [first] = this.#samples;
    if (wall - first.wall < SAMPLE_SECONDS / 4) return;
    const speed = (t - first.t) / (wall - first.wall);
    this.#speed = speed > 0 && Math.abs(speed - 1) > 0.15 ? speed : 1;
  }

  /** Returns whether it is still moving. */
  move(wall) {
    const last = this.#samples.at(-1);
    if (!last) return false;
    const ahead = (wall - last.wall) * this.#speed;
    const target = last.t + Math.min(ahead, COAST_SECONDS);
    const elapsed = wall - this.#moved;
    const steady = this.now + elapsed * this.#speed;
    const moving = ahead < COAST_SECONDS && wall - last.wall < 10 * COAST_SECONDS;
    const error = target - steady;
    const eases = moving && Math.abs(error) < JUMP_SECONDS * this.#speed;
    this.now = eases ? steady + error * Math.min(1, elapsed / EASE_SECONDS) : target;
    this.#moved = wall;
    return moving;
  }
}
