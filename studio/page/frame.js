// Reads what frame.cpp writes.

function expand(runs, count) {
  const words = new Uint32Array(count);
  for (let index = 0, at = 0; index < runs.length; index += 2) {
    words.fill(runs[index], at, at + runs[index + 1]);
    at += runs[index + 1];
  }
  return words;
}

function decodeLayer(layer, array) {
  if (layer.kind === "points") {
    const headings = layer.headings && array(Int8Array, layer.headings);
    return { ...layer, values: array(Float32Array, layer.values), headings };
  }
  const width = Math.ceil(layer.columns / layer.stride);
  const height = Math.ceil(layer.rows / layer.stride);
  const words = layer.runs
    ? expand(array(Uint32Array, layer.runs), width * height)
    : array(Uint32Array, layer.values);
  const values =
    layer.kind === "field" ? new Float32Array(words.buffer, words.byteOffset, words.length) : words;
  const meanRun = layer.runs ? (2 * words.length) / layer.runs[1] : 1;
  return { ...layer, width, height, words, values, meanRun };
}

export function decodeFrame(buffer) {
  const [length] = new Uint32Array(buffer, 0, 1);
  const frame = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const array = (Type, [start, count]) => new Type(buffer, 4 + length + start, count);
  return { ...frame, layers: frame.layers.map((layer) => decodeLayer(layer, array)) };
}

// As the plugin gave it, or else that of the layer's finite values, or of those along one axis.
export function rangeOf({ low, high, values, columns }, axis = null) {
  if (low < high) return [low, high];
  let [least, most] = [Infinity, -Infinity];
  for (let at = axis ?? 0; at < values.length; at += axis === null ? 1 : columns) {
    const value = values[at];
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  return least <= most ? [least, most] : [0, 1];
}
