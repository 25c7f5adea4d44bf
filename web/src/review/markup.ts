/** A translation's text holds `<1>emphasis</1>` and objects such as `{1}`. */

const EMPHASIS = /<([1-9]\d?)>(.*?)<\/\1>/s
const TAG = /(<\/?[1-9]\d?>)/

/** The text in pieces, without its tags. */
export function parts(text: string): { text: string; stressed: boolean }[] {
  return text.split(EMPHASIS).flatMap((part, at) => (at % 3 === 1 ? [] : [{ text: part, stressed: at % 3 === 2 }]))
}

/** Emphasis `number` moved to a selection. With nothing selected it is taken away. */
export function emphasised(text: string, number: number, start: number, end: number): string {
  const [open, close] = [`<${number}>`, `</${number}>`]
  const without = (part: string) => part.replaceAll(open, '').replaceAll(close, '')
  const words = text
    .slice(start, end)
    .split(TAG)
    .filter((_, at) => at % 2 === 0)
    .join('')
  const others = text
    .slice(start, end)
    .split(TAG)
    .filter((_, at) => at % 2 === 1)
    .join('')
  return without(text.slice(0, start) + others) + (words && open + words + close) + without(text.slice(end))
}

export const placeholder = (number: number) => `{${number}}`

/** Object `number` moved to a selection. */
export function withObject(text: string, number: number, start: number, end: number): string {
  const without = (part: string) => part.replaceAll(placeholder(number), '')
  return without(text.slice(0, start)) + placeholder(number) + without(text.slice(end))
}
