// Draws the dots pixel by pixel, which needs no GPU and is many times faster than the canvas's own shapes.

const MARGIN = 24; // pixels around the picture, so that a dot at its edge needs no clipping
const SHAPES = {
  circle: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`,
  triangle: (r) => `m0 ${-1.375 * r}l${1.25 * r} ${2.25 * r}h${-2.5 * r}z`,
  square: (r) => `m${-0.875 * r} ${-0.875 * r}h${1.75 * r}v${1.75 * r}h${-1.75 * r}z`,
  diamond: (r) => `m0 ${-1.25 * r}l${1.25 * r} ${1.25 * r}l${-1.25 * r} ${1.25 * r}l${-1.25 * r} ${-1.25 * r}z`,
};
const outline = (shape, x, y, radius) => `M${x.toFixed(1)} ${y.toFixed(1)}${SHAPES[shape](Math.round(radius * 4) / 4)}`;

function rgb(color) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  pen.fillStyle = color;
  pen.fillRect(0, 0, 1, 1);
  return new Int32Array(pen.getImageData(0, 0, 1, 1).data.buffer)[0] | 0xff000000;
}

const stamps = Object.fromEntries(Object.keys(SHAPES).map((shape) => [shape, []]));

// The pixels that a shape covers, as triples of x, y and how much of each.
function stamp(shape, quarters) {
  const reach = Math.ceil(quarters * 0.35) + 1, side = 2 * reach + 1, cells = [];
  const pen = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  pen.fill(new Path2D(outline(shape, reach + 0.5, reach + 0.5, quarters / 4)));
  const { data } = pen.getImageData(0, 0, side, side);
  for (let i = 0; i < side * side; i++) {
    if (data[4 * i + 3] > 12) cells.push((i % side) - reach, Math.floor(i / side) - reach, data[4 * i + 3]);
  }
  return (stamps[shape][quarters] = Int32Array.from(cells));
}

class Dots {
  constructor(points, coloring, bySize) {
    Object.assign(this, { points, coloring });
    this.colors = coloring.legend.map((swatch) => rgb(swatch.color));
    // In a shuffled order, no category lies on top of another merely for coming later.
    this.shuffled = Int32Array.from({ length: points.size }, (_, i) => i);
    for (let i = points.size - 1, seed = 1; i > 0; i--) {
      seed = (seed * 48271) % 2147483647;
      const j = seed % (i + 1);
      [this.shuffled[i], this.shuffled[j]] = [this.shuffled[j], this.shuffled[i]];
    }
    const middle = points.counts?.[points.size >> 1];
    this.sizes = Float32Array.from(points.uncertain, (rare, i) =>
      bySize && middle ? clamp(0.85 * (points.counts[i] / middle) ** 0.3, 0.4, 3.5) : rare ? 0.7 : 1,
    );
  }

  radius({ width, height, zoom }) {
    return clamp(0.22 * Math.sqrt((width * height) / this.points.size) * zoom ** 0.6, zoom ** 0.35, 6);
  }

  // Calls `draw(point, radius, opacity)` for each dot in view, from back to front.
  each(view, draw) {
    const { screen, width, height, solid, selection } = view, { codes, legend } = this.coloring;
    const { size } = this.points, layers = new Uint8Array(size), starts = new Int32Array(193);
    const backdrop = legend.map((swatch) => swatch.backdrop);
    for (let i = 0; i < size; i++) {
      const x = screen[3 * i], y = screen[3 * i + 1];
      if (x < 0 || y < 0 || x >= width || y >= height) continue;
      const rank = selection && !selection[i] ? 0 : backdrop[codes[i]] ? 64 : 128;
      starts[(layers[i] = 1 + rank + ((screen[3 * i + 2] * 63) | 0))]++;
    }
    let total = 0;
    starts.forEach((count, layer) => ([starts[layer], total] = [total, total + count]));
    const order = new Int32Array(total), radius = this.radius(view), opacity = radius < 2 ? 0.75 : 0.88;
    for (const i of this.shuffled) if (layers[i]) order[starts[layers[i]]++] = i;
    for (const i of order) {
      const near = solid ? screen[3 * i + 2] : 0.5, faded = layers[i] <= 64 ? 0.09 : layers[i] <= 128 ? 0.5 : 1;
      draw(i, radius * this.sizes[i] * (0.55 + 0.9 * near), opacity * faded * (solid ? Math.min(0.25 + 1.2 * near, 1) : 1));
    }
  }

  paint(canvas, view, ratio, background) {
    const width = Math.ceil(view.width * ratio), height = Math.ceil(view.height * ratio), stride = width + 2 * MARGIN;
    if (this.image?.width !== stride || this.image.height !== height + 2 * MARGIN) {
      this.image = new ImageData(stride, height + 2 * MARGIN);
    }
    const pixels = new Int32Array(this.image.data.buffer).fill(rgb(background));
    const { screen } = view, { codes, legend } = this.coloring, { colors } = this;
    const shelves = legend.map((swatch) => stamps[swatch.shape]);
    this.each(view, (i, radius, opacity) => {
      const code = codes[i], quarters = clamp(Math.round(4 * radius * ratio), 2, 2.6 * MARGIN) | 0;
      const cells = shelves[code][quarters] ?? stamp(legend[code].shape, quarters), strength = (opacity * 256) | 0;
      const at = (((screen[3 * i + 1] * ratio) | 0) + MARGIN) * stride + ((screen[3 * i] * ratio) | 0) + MARGIN;
      const redBlue = colors[code] & 0xff00ff, green = colors[code] & 0xff00;
      for (let c = 0; c < cells.length; c += 3) {
        const p = at + cells[c + 1] * stride + cells[c], share = (cells[c + 2] * strength) >> 8, old = pixels[p];
        const mixed = (Math.imul(redBlue, share) + Math.imul(old & 0xff00ff, 256 - share) + 0x800080) >>> 8;
        pixels[p] = 0xff000000 | (mixed & 0xff00ff) | (((green * share + (old & 0xff00) * (256 - share) + 0x8000) >> 8) & 0xff00);
      }
    });
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d").putImageData(this.image, -MARGIN, -MARGIN);
  }

  // The dot at a pixel: in 3D the front one of those that cover it, and otherwise the closest within reach.
  at(view, x, y) {
    const { screen, solid, selection } = view, radius = this.radius(view);
    let best = -1, lowest = Infinity;
    for (let i = 0; i < this.points.size; i++) {
      const dx = screen[3 * i] - x, dy = screen[3 * i + 1] - y;
      if (dx > 24 || dx < -24 || dy > 24 || dy < -24) continue;
      const gap = Math.hypot(dx, dy), own = radius * this.sizes[i];
      const cost = (solid && gap <= own ? -screen[3 * i + 2] : gap) + (selection && !selection[i] ? 4 : 0);
      if (gap < own + 8 && cost < lowest) [best, lowest] = [i, cost];
    }
    return best;
  }
}
