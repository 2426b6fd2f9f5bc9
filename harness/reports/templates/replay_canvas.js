// Draws the board. The canvas covers only what is in view, so zooming costs no memory.

const RULER = 24, LARGEST_FIT = 68, LARGEST_CELL = 96, SMALLEST_CELL = 3;
const TURNS = [0, 1, 2, 3, 0]; // quarter turns from an arrow that points right

/** Paints cells and marks of one size, each centred on (x, y). */
class Painter {
  constructor(canvas, size) {
    this.pen = canvas.getContext("2d");
    this.size = size;
    this.style = getComputedStyle(document.documentElement);
    this.pen.lineCap = this.pen.lineJoin = "round";
  }

  colour(name) { return this.style.getPropertyValue(`--${name}`); }

  stroke(colour, width, path) {
    this.pen.beginPath();
    path(this.pen);
    this.pen.strokeStyle = this.colour(colour);
    this.pen.lineWidth = width;
    this.pen.stroke();
  }

  fill(colour, path) {
    this.pen.beginPath();
    path(this.pen);
    this.pen.fillStyle = this.colour(colour);
    this.pen.fill();
  }

  text(words, x, y, colour, font) {
    Object.assign(this.pen, { font: `${font} system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillText(words, x, y);
  }

  square(x, y, inset) {
    const side = this.size - 2 * inset;
    return (pen) => pen.roundRect(x - side / 2, y - side / 2, side, side, this.size * 0.13);
  }

  circle(x, y, radius) { return (pen) => pen.arc(x, y, radius, 0, 2 * Math.PI); }

  face(face, x, y, reach, colour) {
    if (face === GOAL) {
      this.stroke("good", reach * 0.28, this.circle(x, y, reach * 1.1));
      this.fill("good", this.circle(x, y, reach * 0.5));
      return;
    }
    this.pen.save();
    this.pen.translate(x, y);
    this.pen.rotate(TURNS[face] * Math.PI / 2);
    if (this.size < 14) { // too small for lines: a solid wedge still reads
      this.fill(colour, (pen) => [[1.5, 0], [-1.2, 1.2], [-1.2, -1.2]].forEach(([a, b]) => pen.lineTo(a * reach, b * reach)));
    } else {
      this.stroke(colour, Math.max(1.2, reach * 0.27), (pen) => {
        pen.moveTo(-reach, 0);
        pen.lineTo(reach, 0);
        pen.moveTo(reach * 0.25, -reach * 0.72);
        pen.lineTo(reach, 0);
        pen.lineTo(reach * 0.25, reach * 0.72);
      });
    }
    this.pen.restore();
  }

  tile(code, x, y) {
    const { size } = this, isSwitch = showing(code) !== hidden(code);
    const ground = showing(code) === GOAL ? "good-wash" : isSwitch ? "switch" : "tile";
    this.fill(ground, this.square(x, y, size < 14 ? 0.25 : size * 0.035));
    const roomForBoth = isSwitch && size >= 22, shift = roomForBoth ? size * 0.1 : 0;
    this.face(showing(code), x - shift, y - shift, size * 0.21, isSwitch ? "switch-arrow" : "arrow");
    if (roomForBoth) {
      const corner = size * 0.25;
      this.fill("fold", this.circle(x + corner, y + corner, size * 0.18));
      this.face(hidden(code), x + corner, y + corner, size * 0.1, "faint");
    }
  }

  /** A frame with a dog-ear, so that it is told by its shape too. */
  changed(x, y, colour) {
    const { size } = this, edge = size * 0.45;
    this.stroke(colour, Math.max(1.5, size * 0.05), this.square(x, y, size * 0.05));
    this.fill(colour, (pen) => [[0.3, 0], [0, 0], [0, 0.3]].forEach(([a, b]) => pen.lineTo(x + edge - a * size, y - edge + b * size)));
  }

  ball(x, y, face) {
    const radius = Math.max(4.5, this.size * 0.29);
    this.fill("card", this.circle(x, y, radius + 1.5));
    this.fill("ball", this.circle(x, y, radius));
    if (isArrow(face) && this.size >= 14) this.face(face, x, y, radius * 0.52, "card");
  }

  cross(x, y, colour, reach) {
    this.stroke(colour, Math.max(2, reach * 0.4), (pen) => {
      for (const side of [-reach, reach]) {
        pen.moveTo(x - reach, y - side);
        pen.lineTo(x + reach, y + side);
      }
    });
  }

  /** A speech bubble above (x, y), or below it, kept between 0 and `right`. */
  label(words, x, y, colour, right, below) {
    this.pen.font = "600 12px system-ui, sans-serif";
    const width = this.pen.measureText(words).width + 16, side = below ? 1 : -1;
    const tip = y + side * Math.max(8, this.size * 0.42), middle = tip + side * 16;
    const centre = Math.max(width / 2, Math.min(x, right - width / 2));
    this.fill(colour, (pen) => pen.roundRect(centre - width / 2, middle - 11, width, 22, 6));
    this.fill(colour, (pen) => [[0, 0], [-5, 6], [5, 6]].forEach(([a, b]) => pen.lineTo(x + a, tip + side * b)));
    this.text(words, centre, middle + 0.5, "card", "600 12px");
  }
}

function sizeCanvas(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  canvas.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
  return canvas;
}

function drawLegend(canvas) {
  const painter = new Painter(sizeCanvas(canvas, 26, 26), 26), kind = canvas.dataset.shows;
  if (kind === "ball") painter.ball(13, 13, 4);
  else painter.tile({ goal: 0x00, switch: 0x14 }[kind] ?? 0x44, 13, 13);
  if (kind === "changed") painter.changed(13, 13, "changed");
}

class BoardCanvas {
  constructor(viewport) {
    this.viewport = viewport;
    this.canvas = viewport.querySelector("canvas");
    this.zoomedSize = null; // null: as large as fits
    this.underside = false;
    this.cursor = null;
    this.scene = null;
    viewport.addEventListener("scroll", () => this.draw());
  }

  /** Choose the cell size, and start afresh in the page's present colours. */
  layOut(run = this.run) {
    this.run = run;
    const { viewport } = this, tallest = Math.max(300, innerHeight - 400);
    const fit = Math.min((viewport.offsetWidth - 2 * RULER) / run.columns, (tallest - 2 * RULER) / run.rows);
    this.fittingSize = Math.max(SMALLEST_CELL, Math.min(LARGEST_FIT, Math.floor(fit)));
    const size = this.size = Math.max(this.zoomedSize ?? 0, this.fittingSize);
    const width = run.columns * size + 2 * RULER, height = run.rows * size + 2 * RULER;
    Object.assign(this.canvas.style, { width: 0, height: 0 });
    Object.assign(this.canvas.parentNode.style, { width: `${width}px`, height: `${height}px`, minWidth: "100%" });
    viewport.style.maxHeight = `${Math.max(tallest, run.rows * SMALLEST_CELL + 2 * RULER)}px`;
    this.width = viewport.clientWidth;
    this.height = viewport.clientHeight;
    this.indent = Math.max(0, Math.floor((this.width - width) / 2));
    Object.assign(this.canvas.style, { width: `${this.width}px`, height: `${this.height}px` });
    this.painter = new Painter(sizeCanvas(this.canvas, this.width, this.height), size);
    this.sprites = new Map();
  }

  zoom(factor) {
    const size = Math.min(LARGEST_CELL, Math.round(this.size * factor));
    this.zoomedSize = size > this.fittingSize ? size : null;
    this.layOut();
    this.reveal(this.cursor ?? this.scene.ball);
    this.draw();
  }

  /** Where the middle of a cell is on the canvas. Beyond the board, cells are a ruler wide. */
  point([row, column]) {
    const along = (index, count) => {
      const inside = Math.max(1, Math.min(count, index));
      return RULER + (inside - 0.5) * this.size + (index - inside) * (this.size + RULER) / 2;
    };
    const { scrollLeft, scrollTop } = this.viewport;
    return [this.indent + along(column, this.run.columns) - scrollLeft, along(row, this.run.rows) - scrollTop];
  }

  placeAt(x, y) {
    const { scrollLeft, scrollTop } = this.viewport;
    return [y + scrollTop, x + scrollLeft - this.indent].map((offset) => Math.floor((offset - RULER) / this.size) + 1);
  }

  reveal(place) {
    const [x, y] = this.point(place), margin = RULER + this.size / 2;
    if (x < margin || x > this.width - margin) this.viewport.scrollLeft += x - this.width / 2;
    if (y < margin || y > this.height - margin) this.viewport.scrollTop += y - this.height / 2;
  }

  sprite(code) {
    if (this.underside) code = flipped(code);
    if (!this.sprites.has(code)) {
      const sprite = sizeCanvas(document.createElement("canvas"), this.size, this.size);
      new Painter(sprite, this.size).tile(code, this.size / 2, this.size / 2);
      this.sprites.set(code, sprite);
    }
    return this.sprites.get(code);
  }

  /**
   * A scene has `cells`; `turning`, a map from a cell to how far it has flipped (0 to 1); `ball`,
   * a place that may lie between cells; and the marks `trail`, `changed`, `faults`, `fall`, `label`.
   */
  draw(scene = this.scene) {
    this.scene = scene;
    if (!scene) return;
    const { painter, run, size } = this;
    painter.pen.clearRect(0, 0, this.width, this.height);
    const [top, left] = this.placeAt(0, 0).map((index) => Math.max(1, index));
    const [bottom, right] = this.placeAt(this.width, this.height);
    const visible = { top, left, bottom: Math.min(run.rows, bottom), right: Math.min(run.columns, right) };
    this.drawTiles(visible);
    for (const { place, colour } of scene.changed) painter.changed(...this.point(place), colour);
    this.drawTrail();
    this.drawRulers(visible);
    for (const place of scene.faults) painter.stroke("bad", 2.5, painter.circle(...this.point(place), Math.max(8, size * 0.44)));
    if (scene.fall) {
      painter.fill("card", painter.circle(...this.point(scene.fall), 10));
      painter.cross(...this.point(scene.fall), "bad", 5);
    }
    if (scene.hasBall) this.drawBall();
    if (this.cursor) painter.stroke("ink", 2, painter.square(...this.point(this.cursor), size < 14 ? -2 : 0));
  }

  drawTiles({ top, left, bottom, right }) {
    const { size, scene } = this, [x0, y0] = this.point([1, 1]);
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const cell = this.run.cellAt(row, column), turned = scene.turning.get(cell) ?? 0;
        const code = turned < 0.5 ? scene.cells[cell] : flipped(scene.cells[cell]);
        const width = size * Math.abs(Math.cos(turned * Math.PI));
        this.painter.pen.drawImage(this.sprite(code), x0 + (column - 1) * size - width / 2, y0 + (row - 1.5) * size, width, size);
      }
    }
  }

  drawTrail() {
    const { painter, scene: { trail } } = this;
    trail.forEach((leg, index) => {
      painter.pen.globalAlpha = index === trail.length - 1 ? 0.5 : 0.1 + 0.18 * index / trail.length;
      painter.stroke("trail", Math.max(3, this.size * 0.16), (pen) => leg.forEach((place) => pen.lineTo(...this.point(place))));
    });
    painter.pen.globalAlpha = 1;
  }

  drawRulers({ top, left, bottom, right }) {
    const { painter, size } = this, every = size >= 20 ? 1 : size >= 6 ? 5 : 10;
    painter.fill("card", (pen) => {
      if (this.viewport.scrollTop) pen.rect(0, 0, this.width, RULER);
      if (this.viewport.scrollLeft) pen.rect(0, 0, RULER, this.height);
    });
    for (let row = top; row <= bottom; row++) {
      const y = this.point([row, 1])[1];
      if ((row === 1 || row % every === 0) && y > RULER) painter.text(row, this.indent + RULER / 2 - 1, y, "faint", "11px");
    }
    for (let column = left; column <= right; column++) {
      const x = this.point([1, column])[0];
      if ((column === 1 || column % every === 0) && x > RULER) painter.text(column, x, RULER / 2 + 2, "faint", "11px");
    }
  }

  drawBall() {
    const { painter, scene, size } = this, [x, y] = this.point(scene.ball);
    const [startX, startY] = this.point(this.run.board.start);
    if (size >= 22) painter.text("S", startX - size * 0.32, startY + size * 0.32, "ink", `700 ${Math.max(9, size * 0.2)}px`);
    const code = scene.cells[this.run.cellAt(...scene.ball)] ?? OUTSIDE;
    const face = this.underside ? hidden(code) : showing(code);
    // On a switch, the ball stands in for the large arrow and leaves the small one in view.
    const shift = size >= 22 && isArrow(face) && showing(code) !== hidden(code) ? size * 0.1 : 0;
    if (!scene.fallen) painter.ball(x - shift, y - shift, face);
    if (size < 14) painter.stroke("ball", 1.5, painter.circle(x, y, 9));
    if (scene.label && x > 0 && x < this.width) {
      const cramped = y < 30 + Math.max(8, size * 0.42);
      painter.label(scene.label.words, x, y, scene.label.colour, this.width, cramped);
    }
  }
}
