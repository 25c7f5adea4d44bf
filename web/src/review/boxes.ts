/** Boxes on a picture, and dragging them. */
import type { Box } from '../api'

export interface Size {
  width: number
  height: number
}

/** The sides that a drag takes along: all four to move a box, and one or two to resize it. */
export type Grip = (keyof Box)[]

export const ALL_SIDES: Grip = ['left', 'top', 'right', 'bottom']
export const NO_BOX: Box = { left: 0, top: 0, right: 0, bottom: 0 }
/** Pixels of the picture. The server takes nothing smaller. */
export const SMALLEST = 8

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high)

export const shares = (box: Box, { width, height }: Size): Box => ({
  left: box.left / width,
  top: box.top / height,
  right: box.right / width,
  bottom: box.bottom / height,
})

/** The style that puts an element over a box. Without a size, the box is in shares of the picture. */
export function placed(box: Box, size: Size = { width: 1, height: 1 }) {
  const { left, top, right, bottom } = shares(box, size)
  const percent = (share: number) => `${100 * share}%`
  return { left: percent(left), top: percent(top), width: percent(right - left), height: percent(bottom - top) }
}

export function dragged(box: Box, grip: Grip, x: number, y: number, { width, height }: Size): Box {
  if (grip.length === ALL_SIDES.length) {
    const [across, down] = [clamp(x, -box.left, width - box.right), clamp(y, -box.top, height - box.bottom)]
    return { left: box.left + across, top: box.top + down, right: box.right + across, bottom: box.bottom + down }
  }
  return {
    left: grip.includes('left') ? clamp(box.left + x, 0, box.right - SMALLEST) : box.left,
    top: grip.includes('top') ? clamp(box.top + y, 0, box.bottom - SMALLEST) : box.top,
    right: grip.includes('right') ? clamp(box.right + x, box.left + SMALLEST, width) : box.right,
    bottom: grip.includes('bottom') ? clamp(box.bottom + y, box.top + SMALLEST, height) : box.bottom,
  }
}

export function spanned([x, y]: [number, number], [u, v]: [number, number], { width, height }: Size): Box {
  return {
    left: clamp(Math.min(x, u), 0, width),
    top: clamp(Math.min(y, v), 0, height),
    right: clamp(Math.max(x, u), 0, width),
    bottom: clamp(Math.max(y, v), 0, height),
  }
}
