// The map in the dashboard. It lives as long as the tab does, so it is as it was left when its page is opened again.

const link = (window.embedxMap ??= {});

// Streamlit runs only one fragment for messages that leave together, so each waits a moment after the last.
let queue = Promise.resolve();
const send = (message) => (queue = queue.then(message).then(() => new Promise((done) => setTimeout(done, 50))));

export default function ({ data, parentElement }) {
  const path = location.pathname;
  link.map ??= new EmbeddingMap({
    nearestTitle: "Nearest, with their similarity",
    ownsAddress: () => location.pathname === path,
    ask: (row) => send(() => link.answer.setStateValue("asked", { model: link.map.points.model, row })),
    select: (mask) => send(() => link.selection.setTriggerValue("selected", { items: link.map.points.items, mask })),
    reveal: () => document.querySelector(".st-key-selection")?.scrollIntoView({ behavior: "smooth" }),
  });
  const { map } = link;
  if (map.root.parentNode !== parentElement) parentElement.append(map.root);
  link.points = { data };

  // A message is an id, a line break, and JSON. It is read only if the id is new.
  const read = (name, reader) => {
    const bytes = link[name].data, text = (from, to) => new TextDecoder().decode(bytes.subarray(from, to));
    const id = text(0, bytes.indexOf(10)), known = link[`${name}Read`];
    return (link[`${name}Read`] = known?.id === id ? known : { id, ...reader(JSON.parse(text(id.length + 1))) });
  };
  link.changed = () => {
    if (!link.paint || !link.answer || !link.selection) return;
    const points = read("points", readPoints), coloring = read("paint", readColoring);
    if (link.answer.data?.neighbors) map.answer(link.answer.data);
    if (coloring.of === points.id && (points !== map.points || coloring !== map.coloring)) map.show(points, [coloring]);
  };
  link.changed();
}
