// The present view as a PNG or SVG file, with its title, legend and caption.

const HEADING = 44, LEGEND_WIDTH = 250;

function wrapped(text, width) {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (textWidth(`${lines.at(-1)} ${word}`, 12) > width) lines.push(word);
    else lines[lines.length - 1] += ` ${word}`;
  }
  return lines;
}

// The whole picture, with `dots` as the element that holds the dots.
function picture(map, dots) {
  const { view, coloring, points } = map, theme = map.theme(), legend = coloring.title ? coloring.legend : [];
  const width = view.width + (legend.length ? LEGEND_WIDTH : 0), caption = wrapped(points.caption, width - 32);
  const height = HEADING + view.height + 17 * caption.length + 20, step = Math.min(22, (view.height - 30) / legend.length);
  const text = (x, y, content, more) => svg("text", { x, y, fill: theme.text, "font-size": 12, ...more }, content);
  dots.setAttribute("opacity", map.canvas.style.opacity || 1);
  const labels = new Labels(map, { ...view, covered: null }, theme).nodes;
  const root = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
    svg("rect", { width, height, fill: theme.background }),
    text(16, 30, cut(points.title, 80), { "font-size": 20, "font-weight": 700 }),
    svg("svg", { y: HEADING, width: view.width, height: view.height }, dots, labels),
    legend.length ? text(view.width + 12, HEADING + 14, cut(coloring.title, 30), { "font-weight": 700, "font-size": 13 }) : "",
    legend.flatMap(({ name, shape, color }, i) => [
      svg("path", { d: outline(shape, view.width + 18, HEADING + 32 + i * step, 5), fill: color }),
      text(view.width + 30, HEADING + 36 + i * step, cut(name, 32)),
    ]),
    caption.map((line, i) => text(16, HEADING + view.height + 20 + 17 * i, line, { opacity: 0.75 })),
  );
  return { width, height, file: new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" }) };
}

function save(map, file, suffix) {
  const href = URL.createObjectURL(file);
  el("a", { href, download: `${map.points.title.replace(/[^\p{L}\p{N}.-]+/gu, "_")}_map.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function saveSvg(map) {
  const dots = svg("g"), { screen } = map.view, { legend, codes } = map.coloring;
  map.dots.each(map.view, (i, radius, opacity) => {
    const { shape, color } = legend[codes[i]], d = outline(shape, screen[3 * i], screen[3 * i + 1], radius);
    dots.append(svg("path", { d, fill: color, "fill-opacity": opacity.toFixed(2) }));
  });
  save(map, picture(map, dots).file, "svg");
}

async function savePng(map) {
  const layer = el("canvas"), image = new Image();
  map.dots.paint(layer, map.view, 2, map.theme().background);
  const { width, height, file } = picture(map, svg("image", { href: layer.toDataURL(), width: map.view.width, height: map.view.height }));
  image.src = URL.createObjectURL(file);
  await image.decode();
  const canvas = new OffscreenCanvas(2 * width, 2 * height);
  canvas.getContext("2d").drawImage(image, 0, 0, 2 * width, 2 * height);
  URL.revokeObjectURL(image.src);
  save(map, await canvas.convertToBlob(), "png");
}
