<script setup lang="ts">
/** A keyframe before and after: side by side, or one over the other under a slider. */
import { computed, ref } from 'vue'
import { type Box, pictureUrl, Problem } from '../api'
import { t } from '../words'
import BlockLayer from './BlockLayer.vue'
import type { Review } from './review'

const { review } = defineProps<{ review: Review; slider: boolean; drawing: boolean }>()
defineEmits<{ drawn: [box: Box]; shown: [] }>()
/** In per cent of the width. Most text starts at the left, so the translation has that side, and more of it. */
const divide = ref(70)
const before = computed(() => pictureUrl(review.job.id, review.view!.time, 'before'))
const after = computed(() => pictureUrl(review.job.id, review.view!.time, 'after', `revision=${review.view!.revision}`))
const fail = () => (review.error = new Problem('Unreachable', ''))
</script>

<template>
  <div class="pictures" :class="{ slider }" :style="{ '--ratio': review.job.upload.width / review.job.upload.height }">
    <figure v-if="!slider">
      <figcaption>{{ t('before') }}</figcaption>
      <div class="picture">
        <img :src="before" :alt="t('before')" @error="fail" />
        <BlockLayer :review :drawing @drawn="$emit('drawn', $event)" />
      </div>
    </figure>
    <figure>
      <figcaption class="row">
        <span class="grow">{{ t('after') }}</span>
        <span v-if="slider">{{ t('before') }}</span>
      </figcaption>
      <div class="picture">
        <img :src="after" :alt="t('after')" fetchpriority="high" @load="$emit('shown')" @error="fail" />
        <img v-if="slider" :src="before" :alt="t('before')" :style="{ clipPath: `inset(0 0 0 ${divide}%)` }" />
        <BlockLayer :review :drawing translated @drawn="$emit('drawn', $event)" />
        <div v-if="slider" class="divide" :style="{ left: `${divide}%` }" />
        <input v-if="slider" v-model.number="divide" type="range" step="0.5" :aria-label="t('slider')" />
      </div>
    </figure>
  </div>
</template>

<style scoped>
.pictures {
  display: flex;
  justify-content: center;
  gap: 12px;
}
figure {
  width: min(50%, 52cqh * var(--ratio));
  margin: 0;
}
.slider figure {
  width: min(100%, (100cqh - 48px) * var(--ratio));
}
figcaption {
  margin-bottom: 2px;
  color: var(--quiet);
  font-size: 12px;
}
.picture {
  position: relative;
  aspect-ratio: var(--ratio);
  background: #fff;
  box-shadow: 0 0 0 1px var(--line);
}
img {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
}
.divide {
  position: absolute;
  top: 0;
  bottom: 0;
  width: 2px;
  margin-left: -1px;
  background: var(--accent);
  pointer-events: none;
}
/* Wider by its thumb, so that the thumb stays under the line. */
input {
  position: absolute;
  top: 100%;
  left: -8px;
  width: calc(100% + 16px);
  margin: 4px 0 0;
  accent-color: var(--accent);
  cursor: ew-resize;
}
</style>
