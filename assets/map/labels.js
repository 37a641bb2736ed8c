// What is drawn over the dots, as SVG: the chosen item with its neighbors, cluster names and item labels.

const CELL = 4;

// Which parts of the picture are taken, so that no two labels overlap.
class Room {
  constructor(width, height) {
    Object.assign(this, { width, height, across: Math.ceil(width / CELL) + 1 });
    this.taken = new Uint8Array(this.across * (Math.ceil(height / CELL) + 1));
  }

  isOpen(x, y) {
    const inside = x > 0 && y > 0 && x < this.width && y < this.height;
    return inside && !this.taken[((y / CELL) | 0) * this.across + ((x / CELL) | 0)];
  }

  *lines(x, y, width, height) {
    const cell = (value, limit) => (clamp(value, 0, limit) / CELL) | 0;
    const left = cell(x - width / 2, this.width), right = cell(x + width / 2, this.width);
    for (let row = cell(y - height / 2, this.height); row <= cell(y + height / 2, this.height); row++) {
      yield this.taken.subarray(row * this.across + left, row * this.across + right + 1);
    }
  }

  // Boxes are given by their centers.
  fits(x, y, width, height) {
    if (x < width / 2 || y < height / 2 || x > this.width - width / 2 || y > this.height - height / 2) return false;
    for (const line of this.lines(x, y, width, height)) if (line.includes(1)) return false;
    return true;
  }

  take(x, y, width, height) {
    for (const line of this.lines(x, y, width, height)) line.fill(1);
  }
}

class Labels {
  constructor(map, view, theme) {
    Object.assign(this, { map, view, theme, points: map.points, room: new Room(view.width, view.height), nodes: [] });
    if (view.covered) this.room.take(...view.covered);
    if (view.solid) this.frame();
    if (map.focus >= 0) return this.neighbors(), this;
    if (map.options.clusters) this.clusterNames();
    if (map.options.labels) this.itemLabels();
  }

  spot(i) {
    return [this.view.screen[3 * i], this.view.screen[3 * i + 1]];
  }

  // Write the text at the first of `places(width, height)` that is free, and return that place.
  write(text, places, { size = 12, weight = 400, spare = 0, color = this.theme.text, ...more }) {
    const width = textWidth(text, size, weight) + 4, height = 1.3 * size;
    const place = places(width, height).find(([x, y]) => this.room.fits(x, y, width, height));
    if (!place) return null;
    this.room.take(...place, width + 2 * spare, height + spare);
    const halo = { stroke: this.theme.background, "stroke-width": 3.5, "stroke-linejoin": "round", "paint-order": "stroke" };
    const font = { "font-size": size, "font-weight": weight, "text-anchor": "middle", fill: color };
    this.nodes.push(svg("text", { x: place[0], y: place[1] + 0.35 * size, ...font, ...halo, ...more }, text));
    return { x: place[0], y: place[1], width, height };
  }

  line(x1, y1, x2, y2, opacity) {
    this.nodes.unshift(svg("line", { x1, y1, x2, y2, stroke: this.theme.text, "stroke-opacity": opacity }));
  }

  // The floor of the box around a 3D map, which shows how it is turned.
  frame() {
    const [across, up, deep] = this.points.extent, { width, height } = this.view;
    for (let share = -1; share <= 1; share += 0.5) {
      const ends = [[-1, share], [1, share], [share, -1], [share, 1]].flatMap(([x, z]) => [x * across, -up, z * deep]);
      const s = this.map.camera.project(ends, width, height);
      this.line(s[0], s[1], s[3], s[4], 0.09);
      this.line(s[6], s[7], s[9], s[10], 0.09);
    }
  }

  neighbors() {
    const { focus, neighbors, coloring } = this.map, origin = this.spot(focus);
    const all = [focus, ...(neighbors ?? []).map((neighbor) => neighbor.point).filter((point) => point >= 0)];
    for (const i of all.toReversed()) {
      const { shape, color } = coloring.legend[coloring.codes[i]], radius = i === focus ? 8 : 5.5;
      const ring = { stroke: this.theme.text, "stroke-width": i === focus ? 2.5 : 1.25 };
      this.line(...origin, ...this.spot(i), 0.35);
      this.nodes.push(svg("path", { d: outline(shape, ...this.spot(i), radius), fill: color, ...ring }));
      this.room.take(...this.spot(i), 2 * radius, 2 * radius);
    }
    for (const i of all) {
      const [x, y] = this.spot(i), own = i === focus;
      const around = (width, height) =>
        [14, 30, 50, 75, 105, 140].flatMap((gap) =>
          [0, 6, 3, 9, 1, 5, 7, 11, 2, 4, 8, 10].map((hour) => {
            const dx = Math.sin((hour * Math.PI) / 6), dy = -Math.cos((hour * Math.PI) / 6);
            return [x + dx * gap + (Math.sign(Math.round(dx * 9)) * width) / 2, y + dy * (gap + height / 2)];
          }),
        );
      const style = { size: own ? 15 : 13, weight: own ? 700 : 500, class: "neighbor", "data-point": i };
      const box = this.write(cut(this.points.names[i], 34), around, style);
      if (!box) continue;
      const edge = [clamp(x, box.x - box.width / 2, box.x + box.width / 2), clamp(y, box.y - box.height / 2, box.y + box.height / 2)];
      if (Math.hypot(edge[0] - x, edge[1] - y) > 20) this.line(x, y, ...edge, 0.2);
    }
  }

  // The broad clusters, and after zooming in, the finer ones.
  clusterNames() {
    const level = Math.min(this.view.zoom < 1.9 ? 0 : 1, this.points.clusters.length - 1);
    if (level < 0) return;
    const { names, anchors } = this.points.clusters[level], { selection } = this.view;
    anchors.forEach((i, code) => {
      const [x, y] = this.spot(i);
      if ((selection && !selection[i]) || x < 0 || x > this.view.width) return;
      const near = (width) => [0, -14, 14].map((dy) => [clamp(x, width / 2 + 1, this.view.width - width / 2 - 1), y + dy]);
      const style = { size: level ? 13 : 14, weight: 700, spare: 22, class: "cluster", "data-cluster": `${level} ${code}` };
      this.write(cut(names[code], 38), near, style);
    });
  }

  // The commonest items that there is room for. The fewer dots are in view, the more of them get a label.
  itemLabels() {
    const { screen, width, height, selection } = this.view, { size, names, wordy, brief, clusters } = this.points;
    const candidates = [];
    for (let i = 0; i < size; i++) {
      if (this.room.isOpen(screen[3 * i], screen[3 * i + 1]) && (!selection || selection[i])) candidates.push(i);
    }
    const crowded = candidates.length > 150, named = this.map.options.clusters && clusters.length;
    if (crowded && named && !(wordy && (brief || this.view.zoom > 1.3))) return;
    const spare = crowded ? clamp((named ? 70 : 30) / this.view.zoom, 12, 70) : 1, lift = this.map.dots.radius(this.view) + 9;
    let left = (width * height) / 2500, tries = 1500;
    for (const i of candidates) {
      const x = screen[3 * i], y = screen[3 * i + 1];
      if (!this.room.isOpen(x, y - lift) && crowded) continue;
      const beside = (w) => [[x, y - lift], [x, y + lift], [x + w / 2 + lift - 6, y], [x - w / 2 - lift + 6, y]].slice(0, crowded ? 1 : 4);
      if (this.write(cut(names[i], 28), beside, { spare, opacity: 0.85, class: "item", "data-point": i })) left--;
      if (left <= 0 || tries-- <= 0) break;
    }
  }
}
