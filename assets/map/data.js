// The files in this folder are joined into one module, in the order that embedx/maps/offline.py gives.
// This one reads what embedx/maps/scene.py writes, and makes elements. Users' text only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";
const FONT = "'Helvetica Neue', Arial, 'Liberation Sans', Roboto, sans-serif";

function unpack(text, Type) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Type(bytes.buffer);
}

function packMask(mask) {
  const bytes = new Uint8Array(Math.ceil(mask.length / 8));
  mask.forEach((set, i) => (bytes[i >> 3] |= set << (i & 7)));
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function readPoints(data) {
  const withCodes = (part) => ({ ...part, codes: unpack(part.codes, Int32Array) });
  const rows = unpack(data.rows, Int32Array);
  return {
    ...data,
    rows,
    size: rows.length,
    xyz: unpack(data.xyz, Float32Array),
    counts: data.counts === null ? null : unpack(data.counts, Float32Array),
    uncertain: unpack(data.uncertain, Uint8Array),
    details: data.details.map(withCodes),
    clusters: data.clusters.map(withCodes),
    brief: data.names.slice(0, 50).join("").length < 14 * Math.min(rows.length, 50),
    wordy: data.names.slice(0, 50).some((name) => /\p{L}{2}/u.test(name)), // bare IDs would only clutter the map
  };
}

function readColoring(data) {
  const codes = unpack(data.codes, Uint8Array), counts = data.legend.map(() => 0);
  for (const code of codes) counts[code]++;
  return { ...data, codes, counts };
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === ""));
  return node;
}

const el = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const formatted = (number) => number.toLocaleString("en");

function cut(text, length) {
  const letters = [...text.replace(/[\u0000-\u001f\ufffe\uffff]/g, " ")]; // XML allows none of these
  return letters.length > length ? letters.slice(0, length - 1).join("") + "…" : letters.join("");
}

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, size, weight = 400) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}
