// A slider's range. Declared limits are often far too wide for one, as from 1 to 2^30.

const STOPS = 200;
const REACH = 10; // Then it spans this factor each way from the usual value.

// Null if there is nothing to go by.
export function sliderFor(parameter, usual) {
  const minimum = Number(parameter.minimum ?? -Infinity);
  const maximum = Number(parameter.maximum ?? Infinity);
  const isNarrow = maximum - minimum <= (usual ? 40 * Math.abs(usual) : 1000);
  if (!isNarrow && !(usual > 0)) return null;
  const low = isNarrow ? minimum : Math.max(minimum, usual / REACH);
  const high = isNarrow ? maximum : Math.min(maximum, Math.max(usual * REACH, low * REACH));
  if (!(low < high)) return null;
  const scale = isNarrow ? (value) => value : Math.log;
  const span = scale(high) - scale(low);
  const stops = isNarrow && parameter.type === "integer" ? Math.min(span, STOPS) : STOPS;
  return {
    stops,
    stopOf: (value) => (stops * (scale(Math.max(value, low)) - scale(low))) / span,
    textAt(stop) {
      const scaled = scale(low) + (span * stop) / stops;
      const rounded = Number((isNarrow ? scaled : Math.exp(scaled)).toPrecision(isNarrow ? 3 : 2));
      const value = parameter.type === "integer" ? Math.round(rounded) : rounded;
      return String(Math.min(Math.max(value, minimum), maximum));
    },
  };
}
