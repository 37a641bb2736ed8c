// The camera, the chosen item and the selection, kept after the # of the page's address.

const MOST_LINKED = 5000; // selected items, at two or three characters each

// The selected items' rows in the model, each as its distance from the one before.
function packRows(rows, mask) {
  const chosen = rows.filter((_, i) => mask[i]);
  return chosen.length > MOST_LINKED ? "" : Array.from(chosen, (row, i) => (row - (chosen[i - 1] ?? 0)).toString(36)).join("_");
}

function unpackRows(text) {
  let row = 0;
  return new Set(text.split("_").map((gap) => (row += parseInt(gap, 36))));
}

function readAddress() {
  const opened = new URL(performance.getEntriesByType("navigation")[0]?.name || location); // before Streamlit changed it
  const fields = new URLSearchParams(opened.hash.slice(1));
  const camera = fields.get("camera")?.split("_").map(Number);
  return {
    view: fields.get("view"),
    camera: camera?.length === 6 && camera.every((number) => Math.abs(number) < 100) ? camera : null,
    row: fields.has("row") ? Number(fields.get("row")) : -1,
    group: fields.get("group"),
    selected: fields.has("selected") ? unpackRows(fields.get("selected")) : null,
    coloring: Number(fields.get("coloring")),
    options: fields.get("show")?.split("_"),
  };
}

// Called again and again, because Streamlit drops this part whenever it changes the rest.
function writeAddress(map) {
  const camera = map.camera.state.map((number, k) => +(k === 4 ? number % (2 * Math.PI) : number).toFixed(5));
  const show = Object.keys(OPTIONS).filter((name) => map.options[name]).join("_");
  const selected = map.selection && !map.group && packRows(map.points.rows, map.selection);
  const fields = {
    ...(`${camera}` !== `${map.camera.home()}` && { view: map.points.view, camera: camera.join("_") }),
    ...(map.focus >= 0 && { row: map.points.rows[map.focus] }),
    ...(map.group && { group: map.group }),
    ...(selected && { selected }),
    ...(map.coloring !== map.colorings[0] && { coloring: map.colorings.indexOf(map.coloring) }),
    ...(show !== "clusters_labels" && { show }),
  };
  const address = new URL(location);
  address.hash = new URLSearchParams(fields);
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}
