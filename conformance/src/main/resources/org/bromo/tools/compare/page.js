// Gives each picture an exposure control, a zoom, and a table of one pixel's stored values.
"use strict";

const LOUPE = { width: 384, height: 216 };
const SIGNED = ["SINT", "SNORM", "SSCALED"];
const CHANNELS = { R: [0], G: [1], B: [2], D: [0, 1, 2], S: [0, 1, 2] };
const NAN = [255, 0, 255];
const INFINITY = [0, 255, 255];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

async function unpack(text) {
  const packed = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// An unsigned 10 or 11-bit float is a half without its sign and its low bits.
function smallFloat(raw, bits) {
  const half = bits === 16 ? raw : raw << (15 - bits);
  const exponent = (half >> 10) & 31;
  const fraction = (half & 1023) / 1024;
  const special = fraction ? NaN : Infinity;
  const size = exponent === 31 ? special : exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return half >> 15 ? -size : size;
}

function valueOf(bytes, at, [, offset, bits, kind]) {
  let raw = 0n;
  for (let i = (offset + bits - 1) >> 3; i >= offset >> 3; i--) {
    raw = (raw << 8n) | BigInt(bytes[at + i]);
  }
  raw = BigInt.asUintN(bits, raw >> BigInt(offset & 7));
  if (!kind.endsWith("FLOAT")) {
    return SIGNED.includes(kind) ? BigInt.asIntN(bits, raw) : raw;
  }
  if (bits < 32) {
    return smallFloat(Number(raw), bits);
  }
  const view = new DataView(bytes.buffer, at + (offset >> 3));
  return bits === 64 ? view.getFloat64(0, true) : view.getFloat32(0, true);
}

function textOf(value) {
  if (typeof value === "bigint") {
    return String(value);
  }
  return Object.is(value, -0) ? "-0" : String(Math.fround(value) === value ? Number(value.toPrecision(9)) : value);
}

// Returns a function that gives a field's value as a number, on the scale on which 1 is white.
function reader(bytes, [, offset, bits, kind]) {
  const view = new DataView(bytes.buffer);
  const first = offset >> 3;
  if (bits >= 32 && kind === "SFLOAT") {
    return bits === 64 ? (at) => view.getFloat64(at + first, true) : (at) => view.getFloat32(at + first, true);
  }
  const range = 2 ** bits;
  const isSigned = SIGNED.includes(kind);
  const white = { UNORM: range - 1, SRGB: range - 1, SNORM: range / 2 - 1, UINT: 255, SINT: 255 }[kind] ?? 1;
  return (at) => {
    let raw = 0;
    for (let i = (offset + bits - 1) >> 3; i >= first; i--) {
      raw = raw * 256 + bytes[at + i];
    }
    raw = Math.floor(raw / (1 << (offset & 7))) % range;
    return kind.endsWith("FLOAT") ? smallFloat(raw, bits) : (isSigned && raw >= range / 2 ? raw - range : raw) / white;
  };
}

// Draws stored values, so that `black` is black and each stop doubles the brightness. NaN is magenta, and infinity cyan.
function expose(canvas, bytes, { stride, fields }, stops, black) {
  const context = canvas.getContext("2d");
  const picture = context.createImageData(canvas.width, canvas.height);
  const isGrey = "DS".includes(fields[0][0]);
  const readers = (isGrey ? fields.slice(0, 1) : fields).map((field) => [CHANNELS[field[0]] ?? [], reader(bytes, field)]);
  const gain = 255 * 2 ** stops;
  for (let out = 0, at = 0; out < picture.data.length; out += 4, at += stride) {
    let special = null;
    for (const [channels, read] of readers) {
      const value = read(at);
      special = Number.isNaN(value) ? NAN : special ?? (Number.isFinite(value) ? null : INFINITY);
      for (const channel of channels) {
        picture.data[out + channel] = (value - black) * gain;
      }
    }
    if (special) {
      picture.data.set(special, out);
    }
    picture.data[out + 3] = 255;
  }
  context.putImageData(picture, 0, 0);
}

function magnify(canvas, image, x, y, zoom) {
  const context = canvas.getContext("2d");
  const left = (LOUPE.width - zoom) / 2;
  const top = (LOUPE.height - zoom) / 2;
  context.clearRect(0, 0, LOUPE.width, LOUPE.height);
  context.imageSmoothingEnabled = false;
  context.drawImage(image, left - x * zoom, top - y * zoom, (image.naturalWidth ?? image.width) * zoom, (image.naturalHeight ?? image.height) * zoom);
  for (const [margin, colour] of [[1.5, "#000"], [0.5, "#fff"]]) {
    context.strokeStyle = colour;
    context.strokeRect(left - margin, top - margin, zoom + 2 * margin, zoom + 2 * margin);
  }
}

async function addZoom(comparison) {
  const layout = JSON.parse(comparison.dataset.layout);
  const { stride, fields, worst } = layout;
  const images = [...comparison.querySelectorAll("img")];
  const sides = await Promise.all([comparison.dataset.first, comparison.dataset.second].filter(Boolean).map(unpack));
  const [width, height] = [images[0].naturalWidth, images[0].naturalHeight];
  const x = make("input", { type: "number", name: "x", min: 0, max: width - 1 });
  const y = make("input", { type: "number", name: "y", min: 0, max: height - 1 });
  const zoom = make("input", { type: "range", name: "zoom", min: 1, max: 6, value: 4 });
  const exposure = make("input", { type: "range", name: "exposure", min: -12, max: 12, step: 0.5, value: 0 });
  const stops = make("output", {}, "0 stops");
  const black = make("input", { type: "number", name: "black", step: "any", value: 0 });
  const circles = make("input", { type: "checkbox", name: "circles", checked: true });
  const toWorst = make("button", { type: "button" }, "Worst pixel");
  const hint = make("span", { className: "hint" }, "Point at a picture; click to hold or release a pixel.");
  const labels = Object.entries({ x, y, zoom, circles, black, exposure }).map(([name, input]) => make("label", {}, name + " ", input));
  const form = make("form", {}, ...labels, stops, ...(sides.length > 1 ? [toWorst] : []), hint);
  const shown = [...images];
  const table = make("table", { className: "values" });
  const rings = images.map((image) => image.parentElement.appendChild(make("span", { className: "ring" })));
  const loupes = images.map((image) => image.closest("figure").appendChild(make("canvas", LOUPE)));
  comparison.append(form, table);

  const within = (number, size) => Math.min(Math.max(Math.floor(number) || 0, 0), size - 1);
  const row = (head, cells) => make("tr", {}, make("th", {}, head), ...cells);

  function show() {
    const [column, line] = [within(x.value, width), within(y.value, height)];
    images.forEach((image, i) => {
      rings[i].style.left = `${(100 * (column + 0.5)) / width}%`;
      rings[i].style.top = `${(100 * (line + 0.5)) / height}%`;
      magnify(loupes[i], shown[i], column, line, 2 ** zoom.value);
    });
    const at = (line * width + column) * stride;
    const [first, second] = sides.map((bytes) => fields.map((field) => valueOf(bytes, at, field)));
    const isApart = (i) => second && !Object.is(first[i], second[i]);
    const cells = (values) => values.map((value, i) => make("td", { className: isApart(i) ? "apart" : "" }, textOf(value)));
    table.replaceChildren(
      row(`pixel ${column},${line}`, fields.map(([channel]) => make("th", {}, channel))),
      row(images[0].alt, cells(first)));
    if (second) {
      table.append(row(images[1].alt, cells(second)), row("difference", cells(first.map((value, i) => second[i] - value))));
    }
  }

  function develop() {
    stops.value = `${exposure.value > 0 ? "+" : ""}${exposure.value} stops`;
    sides.forEach((bytes, i) => {
      if (shown[i] === images[i]) {
        shown[i] = images[i].parentElement.appendChild(make("canvas", { className: "exposed", width, height }));
      }
      expose(shown[i], bytes, layout, Number(exposure.value), Number(black.value));
    });
  }

  function moveTo(column, line) {
    [x.value, y.value] = [within(column, width), within(line, height)];
    show();
  }

  let held = false;
  for (const image of images) {
    const point = (event) => {
      const box = image.getBoundingClientRect();
      moveTo(((event.clientX - box.left) / box.width) * width, ((event.clientY - box.top) / box.height) * height);
    };
    image.onpointermove = (event) => held || point(event);
    image.onclick = (event) => {
      held = !held;
      point(event);
    };
  }
  exposure.oninput = black.oninput = develop;
  circles.oninput = () => comparison.classList.toggle("uncircled", !circles.checked);
  form.oninput = show;
  form.onsubmit = (event) => event.preventDefault();
  toWorst.onclick = () => moveTo(worst % width, worst / width);
  toWorst.onclick();
}

addEventListener("load", async () => {
  await Promise.all([...document.querySelectorAll(".comparison, .single")].map(addZoom));
  dispatchEvent(new Event("zoomable"));
});
