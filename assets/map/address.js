// The camera, the chosen item and the picked-out group, kept after the # of the page's address.

function readAddress() {
  const opened = new URL(performance.getEntriesByType("navigation")[0]?.name || location); // before Streamlit changed it
  const fields = new URLSearchParams(opened.hash.slice(1));
  const camera = fields.get("camera")?.split("_").map(Number);
  return {
    view: fields.get("view"),
    camera: camera?.length === 6 && camera.every((number) => Math.abs(number) < 100) ? camera : null,
    row: fields.has("row") ? Number(fields.get("row")) : -1,
    group: fields.get("group"),
    coloring: Number(fields.get("coloring")),
    options: fields.get("show")?.split("_"),
  };
}

// Called again and again, because Streamlit drops this part whenever it changes the rest.
function writeAddress(map) {
  const camera = map.camera.state.map((number, k) => +(k === 4 ? number % (2 * Math.PI) : number).toFixed(5));
  const show = Object.keys(OPTIONS).filter((name) => map.options[name]).join("_");
  const fields = {
    ...(`${camera}` !== `${map.camera.home()}` && { view: map.points.view, camera: camera.join("_") }),
    ...(map.focus >= 0 && { row: map.points.rows[map.focus] }),
    ...(map.group && { group: map.group }),
    ...(map.coloring !== map.colorings[0] && { coloring: map.colorings.indexOf(map.coloring) }),
    ...(show !== "clusters_labels" && { show }),
  };
  const address = new URL(location);
  address.hash = new URLSearchParams(fields);
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}
