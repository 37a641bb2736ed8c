// The map in the dashboard. It lives as long as the tab does, so it is as it was left when its page is opened again.

const link = (window.embedxMap ??= {});

export default function ({ data, parentElement }) {
  const path = location.pathname;
  link.map ??= new EmbeddingMap({
    nearestTitle: "Nearest, with their similarity",
    ownsAddress: () => location.pathname === path,
    ask: (row) =>
      fetch(`api/neighbors/${link.map.points.model}/${row}`)
        .then((response) => response.json())
        .catch(() => ({ problem: "embedx does not answer. Start it again, and reload this page." })),
    select: (mask) => link.selection.setTriggerValue("selected", { items: link.map.points.items, mask }),
    reveal: () => document.querySelector(".st-key-selection")?.scrollIntoView({ behavior: "smooth" }),
  });
  const { map } = link;
  if (map.element.parentNode !== parentElement) parentElement.append(map.element);
  link.points = { data };

  // A message is an id, a line break, and JSON. It is read only if the id is new.
  const read = (name, reader) => {
    const bytes = link[name].data, text = (from, to) => new TextDecoder().decode(bytes.subarray(from, to));
    const id = text(0, bytes.indexOf(10)), known = link[`${name}Read`];
    return (link[`${name}Read`] = known?.id === id ? known : { id, ...reader(JSON.parse(text(id.length + 1))) });
  };
  link.changed = () => {
    if (!link.paint || !link.selection) return;
    const points = read("points", readPoints), coloring = read("paint", readColoring);
    if (coloring.of === points.id && (points !== map.points || coloring !== map.coloring)) map.show(points, [coloring]);
  };
  link.changed();
}
