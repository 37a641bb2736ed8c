// The map's state, and what changes it. Its `host` finds an item's neighbors (`ask`) and hears of selections.

class EmbeddingMap {
  constructor(host) {
    Object.assign(this, { host, focus: -1, neighbors: null, selection: null, group: null, linked: readAddress() });
    const linked = this.linked.options ?? ["clusters", "labels"];
    this.options = Object.fromEntries(Object.keys(OPTIONS).map((name) => [name, linked.includes(name)]));
    this.motions = new Map();
    this.canvas = el("canvas");
    this.overlay = svg("svg", { class: "overlay", "font-family": FONT });
    this.lasso = svg("polygon");
    this.ring = svg("circle", { r: 0 });
    this.card = el("div", { class: "card", role: "tooltip", hidden: "" });
    const about = { class: "stage", tabindex: 0, role: "application", "aria-label": "The map. Arrow keys move it; plus and minus zoom." };
    this.stage = el("div", about, this.canvas, this.overlay, svg("svg", { class: "pointer" }, this.lasso, this.ring), this.card);
    this.tools = toolbar(this);
    this.parts = Object.fromEntries(["selected", "focus", "colors", "options", "caption"].map((name) => [name, el("div", { class: name })]));
    const { selected, focus, colors, options, caption } = this.parts;
    const panel = el("div", { class: "panel" }, searchBox(this), el("div", { class: "scroll" }, selected, focus, colors), options);
    this.root = el("div", { class: "embedx-map" }, el("div", { class: "picture" }, this.stage, this.tools), panel, caption);
    this.element = el("div", { class: "embedx-frame" }, this.root);
    this.useTool("move");
    listen(this);
    new ResizeObserver(() => this.redraw()).observe(this.stage);
    setInterval(() => {
      if (!this.view || !this.root.isConnected) return;
      if (this.theme().background !== this.background) this.redraw();
      if (this.host.ownsAddress()) writeAddress(this);
    }, 400);
  }

  // Whatever still applies is kept: the camera if the layout is the same, the selection if the items are.
  show(points, colorings) {
    const old = this.points, linked = old ? {} : this.linked, sameModel = Boolean(old) && old.model === points.model;
    const sameItems = sameModel && old.size === points.size && old.rows.every((row, i) => row === points.rows[i]);
    const row = linked.row ?? (sameModel && this.focus >= 0 ? old.rows[this.focus] : -1);
    Object.assign(this, { points, colorings, coloring: colorings[linked.coloring] ?? colorings[0], xyz: points.xyz });
    if (!sameItems) this.motions.delete("dots");
    if (!sameModel || old.view !== points.view) {
      this.camera = new Camera(points.dims, points.extent);
      if (linked.camera && linked.view === points.view) this.camera.state = linked.camera;
      const morph = (share) => (this.xyz = share < 1 ? points.xyz.map((to, i) => old.xyz[i] + share * (to - old.xyz[i])) : points.xyz);
      if (sameItems) this.animate("dots", morph);
    }
    this.dots = new Dots(points, this.coloring, this.options.size);
    this.parts.caption.textContent = points.caption;
    this.parts.options.replaceChildren(...optionList(this));
    this.group = null;
    this.hover(-1);
    if (!sameItems) this.selection = null;
    this.draw();
    if (linked.group) this.selectGroup(linked.group);
    else if (linked.selected) this.select(Uint8Array.from(points.rows, (own) => linked.selected.has(own)));
    else this.select(this.selection, null, !sameItems && Boolean(old));
    this.choose(points.rows.indexOf(row));
  }

  color(index) {
    Object.assign(this, { coloring: this.colorings[index], group: null });
    this.dots = new Dots(this.points, this.coloring, this.options.size);
    this.refresh();
    this.redraw();
  }

  toggle(option) {
    this.options[option] = !this.options[option];
    this.dots = new Dots(this.points, this.coloring, this.options.size);
    this.redraw();
  }

  useTool(tool) {
    this.tool = this.root.dataset.tool = tool;
    for (const button of this.tools.querySelectorAll("[data-tool]")) button.ariaPressed = button.dataset.tool === tool;
  }

  hint() {
    return `${this.camera.solid ? "Drag to turn" : "Drag to move"}, scroll to zoom, and hold Shift to draw around some.`;
  }

  click({ point, cluster }) {
    if (cluster) this.selectGroup(`cluster ${cluster}`);
    else if (point >= 0 || this.focus >= 0) this.choose(point);
    else if (this.selection) this.select(null);
  }

  // Resolves to whether the item is still the chosen one when its neighbors are known.
  async choose(point) {
    const { points } = this;
    Object.assign(this, { focus: point, neighbors: null, problem: null });
    const asked = point >= 0 && this.host.ask(points.rows[point], point);
    this.refresh();
    const answer = await asked;
    if (!answer || this.focus !== point || this.points !== points) return false;
    this.problem = answer.problem;
    this.neighbors = answer.neighbors?.map((neighbor) => ({ ...neighbor, point: points.rows.indexOf(neighbor.row) }));
    this.refresh();
    return Boolean(this.neighbors);
  }

  // Choose an item and fly to it. When its neighbors are known, the flight ends with them in view.
  async visit(point) {
    this.fly([...this.points.xyz.subarray(3 * point, 3 * point + 3), ...this.camera.state.slice(3)]);
    if (await this.choose(point)) this.frameNeighbors();
  }

  frameNeighbors() {
    const { xyz, size, dims } = this.points, { width, height } = this.view, own = xyz.subarray(3 * this.focus, 3 * this.focus + 3);
    const gaps = this.neighbors.filter(({ point }) => point >= 0).map(({ point }) => Math.hypot(...own.map((at, k) => at - xyz[3 * point + k])));
    const reach = gaps.sort((a, b) => a - b)[Math.floor(0.8 * gaps.length)] ?? 0;
    const zoom = clamp((0.3 * Math.min(width, height)) / this.camera.fit(width, height) / reach, 1, 1 + (size / 100) ** (1 / dims));
    this.fly([...own, Math.log(zoom), ...this.camera.state.slice(4)]);
  }

  select(mask, group = null, tell = true) {
    Object.assign(this, { selection: mask?.includes(1) ? mask : null, group });
    if (tell) this.host.select(this.selection && packMask(this.selection));
    this.refresh();
    this.redraw();
  }

  // "legend 3" or "cluster 0 12". Naming the group that is picked out lets it go.
  selectGroup(group) {
    const [kind, ...numbers] = group.split(" "), code = Number(numbers.at(-1));
    const codes = (kind === "legend" ? this.coloring : this.points.clusters[numbers[0]])?.codes;
    this.focus = -1;
    if (group === this.group || !codes) this.select(null);
    else this.select(Uint8Array.from(codes, (own) => own === code), group);
  }

  selectRegion(polygon) {
    this.focus = -1;
    this.select(inside(polygon, this.view));
    this.useTool("move");
  }

  selectNeighborhood() {
    const mask = new Uint8Array(this.points.size);
    for (const point of [this.focus, ...this.neighbors.map((neighbor) => neighbor.point)]) mask[point] = 1;
    this.select(mask);
  }

  sketch(polygon) {
    this.lasso.setAttribute("points", polygon.join(" "));
  }

  hover(point) {
    this.card.hidden = point < 0;
    this.stage.classList.toggle("over", point >= 0);
    if (point < 0) return this.ring.setAttribute("r", 0);
    const { screen, width, height } = this.view, x = screen[3 * point], y = screen[3 * point + 1];
    filled(this.ring, { cx: x, cy: y, r: this.dots.radius(this.view) * this.dots.sizes[point] + 3 }, []);
    this.card.replaceChildren(...describe(this, point));
    const { offsetWidth, offsetHeight } = this.card;
    this.card.style.left = `${Math.max(x + 16 + offsetWidth > width ? x - 16 - offsetWidth : x + 16, 0)}px`;
    this.card.style.top = `${clamp(y + 12, 0, height - offsetHeight)}px`;
  }

  zoom(factor) {
    this.fly(this.camera.state.with(3, clamp(this.camera.state[3] + Math.log(factor), -1, 9)), 200);
  }

  fly(target, milliseconds) {
    const { camera } = this, start = camera.state;
    this.animate("camera", (share) => (camera.state = start.map((from, k) => from + share * (target[k] - from))), milliseconds);
  }

  // Calls `step` with shares that rise to 1, frame by frame, in place of an earlier movement of the same thing.
  animate(thing, step, milliseconds = 600) {
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.motions.set(thing, { step, began: performance.now(), milliseconds: still ? 1 : milliseconds });
    this.root.ariaBusy = true;
    this.redraw();
  }

  // While the user moves a large map it is drawn at a lower resolution.
  moved() {
    this.motions.delete("camera");
    clearTimeout(this.settling);
    this.settling = setTimeout(() => ((this.settling = null), this.redraw()), 150);
    this.redraw();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => ((this.frame = null), this.draw()));
  }

  theme() {
    const { color, backgroundColor } = getComputedStyle(this.root);
    return { text: color, background: backgroundColor };
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.stage, { camera, motions } = this;
    if (!this.points) return;
    for (const [thing, { step, began, milliseconds }] of motions) {
      const share = clamp((performance.now() - began) / milliseconds, 0, 1);
      step(share * share * (3 - 2 * share));
      if (share < 1) this.redraw();
      else motions.delete(thing);
    }
    this.root.ariaBusy = motions.size > 0;
    const reused = this.view?.screen.length === this.xyz.length ? this.view.screen : undefined;
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = this.tools;
    this.view = {
      ...{ width, height, zoom: camera.zoom, solid: camera.solid, selection: this.selection },
      screen: camera.project(this.xyz, width, height, reused),
      covered: [offsetLeft + offsetWidth / 2, offsetTop + offsetHeight / 2, offsetWidth, offsetHeight],
    };
    if (!width || !height) return;
    const hurried = (motions.size || this.settling) && this.points.size > 30_000;
    this.background = this.theme().background;
    this.dots.paint(this.canvas, this.view, hurried ? 1 : Math.min(devicePixelRatio, 2), this.background);
    this.annotate();
  }

  annotate() {
    this.canvas.style.opacity = this.focus >= 0 ? 0.3 : "";
    if (this.view?.width) this.overlay.replaceChildren(...new Labels(this, this.view, this.theme()).nodes);
  }

  // Everything but the dots.
  refresh() {
    const count = this.selection?.reduce((sum, set) => sum + set, 0), { selected, focus, colors } = this.parts;
    const active = [...colors.querySelectorAll("button, select")].indexOf(document.activeElement);
    const links = [this.host.reveal && textButton("See them", this.host.reveal, { class: "link" }), textButton("Clear", () => this.select(null), { class: "link" })];
    selected.replaceChildren(...(count ? [el("strong", {}, `${formatted(count)} selected`), ...links.filter(Boolean)] : []));
    focus.replaceChildren(...neighborList(this));
    colors.replaceChildren(...legendList(this));
    colors.querySelectorAll("button, select")[active]?.focus();
    this.annotate();
  }
}
