// The map in a file of its own, which holds every item's neighbors.

const stored = JSON.parse(document.getElementById("map-data").textContent);
const points = readPoints(stored.points);
const nearest = unpack(stored.neighbors, Int32Array), similarities = unpack(stored.similarities, Int16Array);
const each = nearest.length / points.size;

const map = new EmbeddingMap({
  nearestTitle: stored.whole ? "Nearest, with their similarity" : "Nearest among those on this map",
  ownsAddress: () => true,
  select() {},
  ask(row, point) {
    const neighbors = [...nearest.subarray(each * point, each * (point + 1))]
      .map((other, k) => ({ row: points.rows[other], name: points.names[other], similarity: similarities[each * point + k] / 1e4 }))
      .filter((neighbor) => neighbor.row !== undefined);
    return { neighbors };
  },
});
document.getElementById("map").append(map.element);
map.show(points, stored.colorings.map(readColoring));
