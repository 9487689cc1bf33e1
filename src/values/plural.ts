export function plural(amount: number, one: string, many = `${one}s`): string {
  return amount === 1 ? one : many;
}

/** `1 step`, `2 steps`. */
export function counted(amount: number, one: string, many?: string): string {
  return `${amount} ${plural(amount, one, many)}`;
}
