// Mouse, touch and keys on the map.

function listen(map) {
  const { stage } = map, fingers = new Map();
  let drag = null;
  const spot = (event) => {
    const { left, top } = stage.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const corners = ([[x1, y1], ...rest]) => ((x2, y2) => [[x1, y1], [x2, y1], [x2, y2], [x1, y2]])(...rest.at(-1));
  const region = () => (drag.tool === "box" ? corners(drag.path) : drag.path);
  const target = (event) => {
    const { point, cluster } = event.target.dataset ?? {};
    return cluster ? { cluster } : { point: point ? Number(point) : map.dots.at(map.view, ...spot(event)) };
  };

  stage.addEventListener("pointerdown", (event) => {
    if (!map.view) return;
    fingers.set(event.pointerId, spot(event));
    const tool = event.button ? "pan" : event.shiftKey && map.tool === "move" ? "lasso" : map.tool;
    drag = fingers.size > 1 ? { tool: "pinch", moved: true } : { tool, path: [spot(event)], target: target(event) };
    stage.setPointerCapture(event.pointerId);
  });

  stage.addEventListener("pointermove", (event) => {
    if (!map.view) return;
    const now = spot(event), before = fingers.get(event.pointerId), { width, height } = map.view;
    if (!drag || !before) return map.hover(target(event).point ?? -1);
    drag.moved ||= Math.hypot(now[0] - drag.path[0][0], now[1] - drag.path[0][1]) > 4;
    if (!drag.moved) return;
    const dx = now[0] - before[0], dy = now[1] - before[1];
    fingers.set(event.pointerId, now);
    map.hover(-1);
    if (drag.tool === "lasso" || drag.tool === "box") return drag.path.push(now), map.sketch(region());
    if (drag.tool === "pinch") {
      const [x, y] = [...fingers].find(([id]) => id !== event.pointerId)?.[1] ?? now;
      map.camera.zoomAt(Math.hypot(now[0] - x, now[1] - y) / Math.hypot(before[0] - x, before[1] - y) || 1, x, y, width, height);
    } else if (drag.tool === "move" && map.camera.solid) map.camera.turn(dx, dy);
    else map.camera.pan(dx, dy, width, height);
    map.moved();
  });

  const release = (event) => {
    fingers.delete(event.pointerId);
    map.sketch([]);
    if (drag && event.type === "pointerup") {
      if (drag.moved && (drag.tool === "lasso" || drag.tool === "box")) map.selectRegion(region());
      else if (!drag.moved && drag.tool !== "pan") map.click(drag.target);
    }
    drag = null;
  };
  stage.addEventListener("pointerup", release);
  stage.addEventListener("pointercancel", release);
  stage.addEventListener("pointerleave", () => map.hover(-1));
  stage.addEventListener("contextmenu", (event) => map.camera?.solid && event.preventDefault());

  const wheel = (event) => {
    if (!map.view) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1); // a touchpad's pinch sets ctrlKey
    map.camera.zoomAt(Math.exp(-clamp(pixels, -200, 200) / 400), ...spot(event), map.view.width, map.view.height);
    map.hover(-1);
    map.moved();
  };
  stage.addEventListener("wheel", wheel, { passive: false });

  stage.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] }[event.key];
    const factor = { "+": 1.6, "=": 1.6, "-": 1 / 1.6 }[event.key];
    if (!map.view || event.ctrlKey || event.metaKey || !(step || factor || event.key === "Escape")) return;
    event.preventDefault();
    if (factor) return map.zoom(factor);
    if (!step) return map.click({ point: -1 });
    if (map.camera.solid && !event.shiftKey) map.camera.turn(...step);
    else map.camera.pan(...step, map.view.width, map.view.height);
    map.moved();
  });
}

// A mask of the dots inside a polygon of pixels.
function inside(polygon, { screen, width, height }) {
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  pen.fill(new Path2D(`M${polygon.join("L")}z`));
  const { data } = pen.getImageData(0, 0, width, height);
  return Uint8Array.from({ length: screen.length / 3 }, (_, i) => {
    const x = Math.floor(screen[3 * i]), y = Math.floor(screen[3 * i + 1]);
    return x >= 0 && x < width && data[4 * (y * width + x) + 3] > 127;
  });
}
