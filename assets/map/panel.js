// What stands beside and above the dots: search, the chosen item's neighbors, the legend and the tools.

const ICONS = {
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  lasso: "M7 15c-3-1-4-3-4-5 0-3 4-6 9-6s9 2 9 6-5 6-10 6M7 15a2 2 0 1 0 4 1 2 2 0 0 0-4-1M8 18c0 2-1 3-3 3",
  box: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M11 4h2M11 20h2M4 11v2M20 11v2",
  in: "M12 5v14M5 12h14",
  out: "M5 12h14",
  home: "M4 12a8 8 0 1 0 3-6.2L4 9M4 4v5h5",
  full: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
  close: "M6 6l12 12M18 6L6 18",
};
const OPTIONS = { clusters: "Cluster names", labels: "Item labels", size: "Size by frequency" };

function iconButton(icon, title, onclick, more = {}) {
  const picture = svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[icon] }));
  return el("button", { type: "button", title, "aria-label": title, onclick, ...more }, picture);
}

const textButton = (text, onclick, more = {}) => el("button", { type: "button", onclick, ...more }, text);

function swatchOf({ shape, color }) {
  return svg("svg", { viewBox: "0 0 14 14", class: "swatch" }, svg("path", { d: outline(shape, 7, 7, 5), fill: color }));
}

function toolbar(map) {
  const tool = (name, title) => iconButton(name, title, () => map.useTool(name), { "data-tool": name });
  return el(
    "div",
    { class: "tools", role: "toolbar", "aria-label": "Map tools" },
    el("span", {}, tool("move", "Move the map"), tool("lasso", "Select with a lasso"), tool("box", "Select with a box")),
    el(
      "span",
      {},
      iconButton("in", "Zoom in", () => map.zoom(1.6)),
      iconButton("out", "Zoom out", () => map.zoom(1 / 1.6)),
      iconButton("home", "Show the whole map", () => map.fly(map.camera.home())),
      iconButton("full", "Full screen", () => (document.fullscreenElement ? document.exitFullscreen() : map.root.requestFullscreen())),
    ),
    el(
      "span",
      {},
      textButton("PNG", () => savePng(map), { title: "Download this view as a picture" }),
      textButton("SVG", () => saveSvg(map), { title: "Download this view as a drawing" }),
    ),
  );
}

// An item's name and details, for the hover card and the panel.
function describe(map, i) {
  const { names, details, clusters, counts, uncertain } = map.points;
  const facts = details.map(({ name, values, codes }) => [name, values[codes[i]]]);
  if (clusters.length) facts.push(["cluster", clusters[0].names[clusters[0].codes[i]]]);
  if (counts) facts.push(["seen", `${formatted(counts[i])}×`]);
  return [
    el("strong", {}, names[i]),
    ...facts.filter(([, value]) => value).map(([name, value]) => el("div", {}, el("span", { class: "quiet" }, `${name}: `), value)),
    uncertain[i] ? el("div", { class: "quiet" }, "Little data, so its place is uncertain") : "",
  ];
}

function searchBox(map) {
  const results = el("div", { class: "results", role: "listbox", "aria-label": "Matches" });
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const go = (i) => (results.replaceChildren(), (box.value = ""), map.visit(i));
  const oninput = () => {
    const text = fold(box.value.trim()), { points } = map, ranks = [[], [], []];
    if (!text) return results.replaceChildren();
    points.folded ??= points.names.map(fold);
    points.folded.forEach((name, i) => {
      const rank = name === text || points.ids?.[i] === box.value.trim() ? 0 : name.startsWith(text) ? 1 : name.includes(text) ? 2 : -1;
      if (rank >= 0 && ranks[rank].length < 8) ranks[rank].push(i);
    });
    const found = ranks.flat().slice(0, 8).map((i) => textButton(points.names[i], () => go(i), { role: "option" }));
    results.replaceChildren(...(found.length ? found : [el("div", { class: "quiet" }, "Nothing on this map matches.")]));
  };
  const box = el("input", { type: "search", "aria-label": "Find on the map", placeholder: "Find on the map", oninput });
  const onkeydown = (event) => {
    const stops = [box, ...results.querySelectorAll("button")], step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && event.target === box) stops[1]?.click();
    if (step) stops[stops.indexOf(event.target) + step]?.focus(), event.preventDefault();
  };
  return el("div", { class: "search", onkeydown }, box, results);
}

function neighborList(map) {
  if (map.focus < 0) return [el("p", { class: "quiet" }, `Click a dot to see what is nearest to it. ${map.hint()}`)];
  const line = ({ name, similarity, point }) => {
    const mark = point < 0 ? el("span", { class: "swatch" }) : swatchOf(map.coloring.legend[map.coloring.codes[point]]);
    const parts = [mark, el("span", { class: "name" }, name), el("span", { class: "quiet" }, similarity.toFixed(2))];
    const state = point < 0 ? { disabled: "", title: `${name}: not on this map` } : { title: name };
    return el("button", { type: "button", class: "line", onclick: () => map.visit(point), ...state }, parts);
  };
  const absent = map.neighbors?.filter(({ point }) => point < 0).length;
  return [
    el("div", { class: "chosen" }, el("div", {}, describe(map, map.focus)), iconButton("close", "Close", () => map.choose(-1))),
    el("h4", {}, map.host.nearestTitle),
    el("div", { class: "neighbors" }, map.neighbors?.map(line) ?? el("div", { class: "quiet" }, map.problem ?? "Looking…")),
    absent ? el("div", { class: "quiet" }, `The ${absent > 1 ? `${absent} gray ones are` : "gray one is"} not on this map.`) : "",
    map.neighbors?.length ? textButton("Select this neighborhood", () => map.selectNeighborhood(), { class: "link" }) : "",
  ];
}

function legendList(map) {
  const { title, legend, counts } = map.coloring;
  const line = (swatch, code) => {
    const parts = [swatchOf(swatch), el("span", { class: "name" }, swatch.name), el("span", { class: "quiet" }, formatted(counts[code]))];
    const state = { "aria-pressed": map.group === `legend ${code}`, title: `${swatch.name}: click to pick these out` };
    return el("button", { type: "button", class: "line", onclick: () => map.selectGroup(`legend ${code}`), ...state }, parts);
  };
  const options = map.colorings.map((coloring) => new Option(coloring.title || "Nothing", "", false, coloring === map.coloring));
  const chooser = el("select", { "aria-label": "Color by", onchange: ({ target }) => map.color(target.selectedIndex) }, options);
  return [options.length > 1 ? chooser : el("h4", {}, title), title ? el("div", { class: "legend" }, legend.map(line)) : ""];
}

function optionList(map) {
  const offered = { clusters: map.points.clusters.length, labels: true, size: map.points.counts };
  return Object.entries(OPTIONS).filter(([name]) => offered[name]).map(([name, title]) => {
    const box = el("input", { type: "checkbox", checked: map.options[name] ? "" : undefined, onchange: () => map.toggle(name) });
    return el("label", {}, box, title);
  });
}
