<script setup lang="ts">
/** Lies over a picture: the blocks to click, the chosen one's frame to drag, and a new box to draw. */
import { CloseOutlined } from '@ant-design/icons-vue'
import { computed, ref, useTemplateRef } from 'vue'
import type { Block, Box } from '../api'
import { t } from '../words'
import { ALL_SIDES, dragged, type Grip, placed, SMALLEST, spanned } from './boxes'
import type { Review } from './review'

const GRIPS: Grip[] = [
  ['left', 'top'],
  ['right', 'top'],
  ['left', 'bottom'],
  ['right', 'bottom'],
]
/** Screen pixels. A hand moves this far in a click. */
const SLOP = 4
const { review, translated, drawing } = defineProps<{ review: Review; translated?: boolean; drawing: boolean }>()
const emit = defineEmits<{ drawn: [box: Box] }>()
const layer = useTemplateRef('layer')
const size = review.job.upload
const [frame, sketch] = [ref<Box>(), ref<Box>()]
const movable = computed(
  () => translated && !!review.block?.look && ![review.block.source, ''].includes(review.block.translation),
)
const boxOf = (block: Block) => (translated && block.frame) || block.box

function pixel(event: PointerEvent): [number, number] {
  const { left, top, width } = layer.value!.getBoundingClientRect()
  return [
    Math.round(((event.clientX - left) * size.width) / width),
    Math.round(((event.clientY - top) * size.width) / width),
  ]
}

function drag(down: PointerEvent, move: (from: [number, number], to: [number, number]) => void, end: () => void) {
  if (down.button) return
  const target = down.currentTarget as HTMLElement
  let moved = false
  target.setPointerCapture(down.pointerId)
  target.onpointermove = (event) => {
    moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > SLOP
    if (moved) move(pixel(down), pixel(event))
  }
  target.onlostpointercapture = () => {
    target.onpointermove = target.onlostpointercapture = null
    if (moved) end()
  }
}

function reframe(down: PointerEvent, grip: Grip) {
  const start = boxOf(review.block!)
  drag(
    down,
    ([x, y], [u, v]) => (frame.value = dragged(start, grip, u - x, v - y, size)),
    () => review.save({ frame: frame.value }).then(() => (frame.value = undefined)),
  )
}

function draw(down: PointerEvent) {
  drag(
    down,
    (from, to) => (sketch.value = spanned(from, to, size)),
    () => {
      const box = sketch.value!
      sketch.value = undefined
      if (Math.min(box.right - box.left, box.bottom - box.top) >= SMALLEST) emit('drawn', box)
    },
  )
}
</script>

<template>
  <div ref="layer" class="layer">
    <div v-for="region in review.regions" :key="region.id" class="hatched" :style="placed(region)">
      <button
        class="lift"
        :title="t('stopIgnoring')"
        :aria-label="t('stopIgnoring')"
        @click="review.stopIgnoring(region.id)"
      >
        <CloseOutlined />
      </button>
    </div>
    <div
      v-for="block in review.view?.blocks"
      :key="block.track_id"
      class="block"
      :class="{ flagged: block.doubts.length, chosen: block.track_id === review.trackId && !movable }"
      :style="placed(boxOf(block), size)"
      :title="block.source"
      @click="review.trackId = block.track_id"
    />
    <div
      v-if="movable"
      class="block chosen frame"
      :style="placed(frame ?? boxOf(review.block!), size)"
      @pointerdown="reframe($event, ALL_SIDES)"
    >
      <span v-for="grip in GRIPS" :key="grip.join()" :class="grip" @pointerdown.stop="reframe($event, grip)" />
    </div>
    <div v-if="drawing" class="layer sheet" @pointerdown="draw">
      <div v-if="sketch" class="block chosen" :style="placed(sketch, size)" />
    </div>
  </div>
</template>

<style scoped>
.layer {
  position: absolute;
  inset: 0;
  user-select: none;
}
.sheet {
  z-index: 3;
  background: #0f766e0d;
  cursor: crosshair;
  touch-action: none;
}
.block {
  position: absolute;
  border-radius: 2px;
  cursor: pointer;
}
.block:hover {
  outline: 1px solid var(--accent);
}
.block.flagged {
  outline: 1.5px dashed #f59e0b;
}
.block.chosen {
  outline: 2px solid #14b8a6;
}
.frame {
  cursor: move;
  touch-action: none;
}
.frame span {
  position: absolute;
  width: 9px;
  height: 9px;
  border: 1.5px solid var(--accent);
  border-radius: 2px;
  background: #fff;
  cursor: nwse-resize;
}
.frame .left {
  left: -6px;
}
.frame .right {
  right: -6px;
}
.frame .top {
  top: -6px;
}
.frame .bottom {
  bottom: -6px;
}
.frame .left.bottom,
.frame .right.top {
  cursor: nesw-resize;
}
.lift {
  position: absolute;
  top: 0;
  right: 0;
  padding: 0 3px;
  border: 0;
  background: #fff;
  font-size: 10px;
  opacity: 0;
  cursor: pointer;
}
.hatched:hover .lift,
.lift:focus {
  opacity: 1;
}
</style>
