export const numeral = (n: number): string => n.toLocaleString("en");

export const counted = (n: number, one: string, many = `${one}s`): string =>
  `${numeral(n)} ${n === 1 ? one : many}`;
