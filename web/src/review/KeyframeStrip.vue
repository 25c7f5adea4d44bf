<script setup lang="ts">
import { CheckOutlined, FlagFilled } from '@ant-design/icons-vue'
import { computed, onMounted, ref, useTemplateRef, watch } from 'vue'
import { pictureUrl } from '../api'
import { clockIn } from '../formats'
import { t } from '../words'
import type { Review } from './review'

/** Pixels from one keyframe to the next. */
const PITCH = 120
/** Twice the shown width, for dense screens. */
const THUMBNAIL = 224
/** Keyframes that are kept ready beyond each edge. */
const SPARE = 2
const { review } = defineProps<{ review: Review; thumbnails: boolean }>()
const strip = useTemplateRef('strip')
const scrolled = ref(0)

/** Only those in sight exist, so that a long lecture opens as fast as a short one. */
const inSight = computed(() => {
  const first = Math.max(0, Math.floor(scrolled.value / PITCH) - SPARE)
  const last = first + Math.ceil(screen.width / PITCH) + 2 * SPARE
  return review.keyframes
    .slice(first, Math.max(last, first + innerWidth / PITCH))
    .map((keyframe, at) => ({ keyframe, number: first + at }))
})

function reveal() {
  const { scrollLeft, clientWidth } = strip.value!
  const left = review.index * PITCH
  strip.value!.scrollLeft = Math.min(Math.max(scrollLeft, left + 2 * PITCH - clientWidth), left - PITCH)
}
onMounted(reveal)
watch(() => review.index, reveal)
</script>

<template>
  <nav
    ref="strip"
    class="strip"
    :aria-label="t('keyframes')"
    @scroll.passive="scrolled = strip!.scrollLeft"
    @wheel.passive="strip!.scrollLeft += $event.deltaY"
  >
    <div :style="{ width: `${review.keyframes.length * PITCH}px` }">
      <button
        v-for="{ keyframe, number } in inSight"
        :key="keyframe.time"
        :style="{ left: `${number * PITCH}px` }"
        :aria-current="number === review.index"
        :aria-label="t('keyframeOf', { at: number + 1, n: review.keyframes.length })"
        @click="review.open(keyframe.time)"
      >
        <span class="thumbnail"
          ><img
            v-if="thumbnails"
            :src="pictureUrl(review.job.id, keyframe.time, 'before', `width=${THUMBNAIL}`)"
            alt=""
            loading="lazy"
            fetchpriority="low"
        /></span>
        <span class="row small">
          <span class="grow quiet">{{ number + 1 }} · {{ clockIn(review.job, keyframe.time) }}</span>
          <span v-if="keyframe.flagged_track_ids.length" class="flagged"
            ><FlagFilled /> {{ keyframe.flagged_track_ids.length }}</span
          >
          <CheckOutlined
            v-if="keyframe.picture_approved && keyframe.wording_approved"
            class="good"
            :title="t('approved')"
          />
        </span>
      </button>
    </div>
  </nav>
</template>

<style scoped>
.strip {
  flex: none;
  height: 112px;
  padding: 10px 16px 0;
  overflow: auto hidden;
  border-top: 1px solid var(--line);
  background: #fff;
  scrollbar-width: thin;
}
.strip > div {
  position: relative;
  height: 100%;
}
button {
  position: absolute;
  width: 112px;
  padding: 0;
  border: 0;
  background: none;
  text-align: left;
  white-space: nowrap;
  cursor: pointer;
}
.thumbnail {
  display: block;
  width: 112px;
  height: 63px;
  margin-bottom: 4px;
  border: 1px solid var(--line);
  border-radius: 4px;
  background: var(--ground);
  overflow: hidden;
}
img {
  width: 100%;
  height: 100%;
  object-fit: contain;
}
[aria-current='true'] .thumbnail {
  outline: 2px solid var(--accent);
}
.row {
  gap: 4px;
}
.flagged {
  color: var(--flag);
}
.good {
  color: var(--good);
}
</style>
