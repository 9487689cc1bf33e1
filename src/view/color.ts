const COLOR = /^(#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})|[a-z]+|(rgba?|hsla?|hwb|(ok)?l(ab|ch)|color)\([\w .,%/+-]*\))$/i;

/** A name, a hex code or a colour function of plain numbers. SVG would also take `url(…)`, and fetch it. */
export function isColor(value: unknown): value is string {
  return typeof value === 'string' && COLOR.test(value);
}
